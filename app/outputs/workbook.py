"""Workbooks in which text stays text: `=ka` is no formula, and `1-10` no date."""

import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

MAX_ROWS, MAX_COLUMNS = 1_048_575, 16_384
_MAX_TEXT, _MAX_NAME = 32_767, 31  # characters in a cell, and in the name of a sheet
Sheet = tuple[Sequence[str], Iterable[Sequence[Any]]]


def workbook(sheets: Mapping[str, Sheet], note: Callable[[str], None] = lambda text: None) -> bytes:
    """`note` is told of whatever had to be changed to fit."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "nan_inf_to_errors": True}) as book:
        bold = book.add_format({"bold": True})
        for name, (header, rows) in sheets.items():
            sheet = book.add_worksheet(_sheet_name(name, [each.name for each in book.worksheets()]))
            if sheet.name != name:
                note(f"The table {name} is on the sheet {sheet.name}: no sheet can have its name.")
            for column, title in enumerate(header):
                sheet.write_string(0, column, title, bold)
            sheet.freeze_panes(1, 0)
            sheet.set_column(0, len(header) - 1, 16)
            last, cut = _write_rows(sheet, rows)
            if cut:
                note(
                    f"Sheet {sheet.name}: text is cut at the {_MAX_TEXT:,} characters that a cell "
                    f"holds (×{len(cut):,}, first in {cut[0]}). --format csv keeps it whole."
                )
            if header[0] in ("your_label", "borrowed"):
                sheet.data_validation(
                    1, 0, max(last, 1), 0, {"validate": "list", "source": ["yes", "no"]}
                )
    return content.getvalue()


def _write_rows(sheet: Any, rows: Iterable[Sequence[Any]]) -> tuple[int, list[str]]:
    """The number of rows, and the cells whose text was too long."""
    last, cut = 0, []
    for last, row in enumerate(rows, 1):
        for column, value in enumerate(row):
            if isinstance(value, int | float):
                sheet.write_number(last, column, value)
            elif value is not None:
                text = str(value)
                if len(text) > _MAX_TEXT:
                    text = text[: _MAX_TEXT - 1] + "…"
                    cut.append(xl_rowcol_to_cell(last, column))
                sheet.write_string(last, column, text)
    return last, cut


def _sheet_name(table: str, taken: Sequence[str]) -> str:
    stem = re.sub(r"[][:*?/\\]|^'|'$", "_", table[:_MAX_NAME])
    reserved = {"history", *map(str.lower, taken)}  # Excel keeps History for itself
    name, number = stem, 1
    while name.lower() in reserved:
        number += 1
        ending = f" ({number})"
        name = stem[: _MAX_NAME - len(ending)] + ending
    return name
