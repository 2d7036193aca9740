"""Workbooks in which text stays text: `=ka` is no formula, and `1-10` no date."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import xlsxwriter

MAX_ROWS = 1_048_575
REVIEW_QUERY = "SELECT NULL AS your_label, * FROM review ORDER BY reason, concept, word_a, word_b"
Sheet = tuple[Sequence[str], Iterable[Sequence[Any]]]


def workbook(sheets: Mapping[str, Sheet]) -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        bold = book.add_format({"bold": True})
        for name, (header, rows) in sheets.items():
            sheet = book.add_worksheet(name[:31])
            sheet.write_row(0, 0, header, bold)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 16)
            last = 0
            for last, row in enumerate(rows, 1):
                for column, value in enumerate(row):
                    if isinstance(value, int | float):
                        sheet.write_number(last, column, value)
                    elif value is not None:
                        sheet.write_string(last, column, str(value))
            if header[0] == "your_label":
                sheet.data_validation(
                    1, 0, max(last, 1), 0, {"validate": "list", "source": ["yes", "no"]}
                )
    return content.getvalue()
