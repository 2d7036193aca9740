"""A table of varieties by concepts, either way round. Gabmap's files are such tables."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile

import polars as pl

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.etl.readers.grid import Grid, Row, name_of
from loanscope.etl.readers.headers import VARIETY_ROLES, body, find_roles, is_comment, key, means
from loanscope.etl.readers.long_table import NAME_COLUMNS, missing_roles

_NUMBERING = ("id", "no", "nr", "number", "n")
_REMARKS = ("comment", "comments", "notes", "remarks")
_ROLES = {"variety": VARIETY_ROLES, "concept": ("concepticon_id",)}


def read_wide(grid: Grid, rows_are: str | None, problems: Problems) -> pl.DataFrame:
    header = _header(grid)
    rows = body(grid, header, problems)
    if not rows or len(header.cells) < 2:
        raise InputError(f"{grid.name} is not a wordlist: it needs a header and rows of cells.")
    first = _name_column(header, rows)
    names = [name_of(row.cells[first]) for row in rows]
    titles = [name_of(title) for title in header.cells[first + 1 :]]
    cells = [row.cells[first + 1 :] for row in rows]
    for j in (j for j, title in enumerate(titles) if key(title) in _REMARKS):
        problems.add(
            "skipped", grid.place(header.number), titles[j], "the column holds remarks, not forms"
        )
        for row in cells:
            row[j] = ""
    if not rows_are:
        _refuse_long(grid, header, names)
        rows_are = _orientation(grid, header.cells[first], cells, problems)
    down, across = ("variety", "concept") if rows_are == "varieties" else ("concept", "variety")

    about_rows, about_columns = _attributes(titles, down), _attributes(names, across)
    for role in about_rows | about_columns:
        problems.add("assumed", grid.name, role, f"this gives the {role}, and holds no forms")
    row_places = [grid.place(row.number) for row in rows]
    by_row = {"location": row_places, down: _distinct(names, row_places, problems)}
    by_row |= {role: [row[j] for row in cells] for role, j in about_rows.items()}
    column_places = [_column_name(first + 1 + j) for j in range(len(titles))]
    header_places = [f"{grid.place(header.number)}, column {place}" for place in column_places]
    by_column = {"column": column_places, across: _distinct(titles, header_places, problems)}
    by_column |= {role: cells[i] for role, i in about_columns.items()}

    forms = pl.DataFrame({"value": [cell for row in cells for cell in row]}, {"value": pl.String})
    position = pl.int_range(pl.len())
    return (
        forms.with_columns(i=position // len(titles), j=position % len(titles))
        .filter(pl.col("value") != "")
        .join(_frame(by_row, "i", about_columns.values()), on="i", maintain_order="left")
        .join(_frame(by_column, "j", about_rows.values()), on="j", maintain_order="left")
        .with_columns(location=pl.format("{}, column {}", "location", "column"))
        .drop("i", "j", "column")
    )


def _frame(columns: dict[str, list[str]], index: str, without: Iterable[int]) -> pl.DataFrame:
    frame = pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).select(
        pl.all().replace("", None)
    )
    numbered = frame.with_columns(pl.int_range(pl.len()).alias(index))
    return numbered.filter(~pl.col(index).is_in(list(without)))


def _header(grid: Grid) -> Row:
    """The first row that is about as wide as the table; a title above it is narrower."""
    rows = [row for row in grid.rows[:100] if not is_comment(row) or len(row.cells) > 2]
    rows = rows or grid.rows
    widths = sorted(len(row.cells) for row in rows)
    return next(row for row in rows if len(row.cells) >= 0.8 * widths[len(widths) * 3 // 4])


def _name_column(header: Row, rows: list[Row]) -> int:
    """The first column, after any that are blank or only number the rows."""

    def is_margin(j: int) -> bool:
        cells = [row.cells[j] for row in rows if row.cells[j]]
        named_next = means(header.cells[j + 1], "variety") or means(header.cells[j + 1], "concept")
        return not cells or (named_next and key(header.cells[j]) in (*_NUMBERING, ""))

    return len(list(takewhile(is_margin, range(max(0, len(header.cells) - 2)))))


def _refuse_long(grid: Grid, header: Row, names: list[str]) -> None:
    missing = missing_roles(header, {})
    numbered = all(name.isdigit() for name in names) and key(header.cells[0]) in _NUMBERING
    if (
        len(set(names)) <= len(names) / 2
        or numbered
        or (len(missing) == 1 and len(header.cells) < 10)
    ):
        raise InputError(
            f"{grid.place(header.number)}: found no column for the "
            f"{' or '.join(missing) or 'form'} among {', '.join(header.cells[:12])}. "
            f"{NAME_COLUMNS}. If the table has a cell for each variety and concept, give --rows."
        )


def _orientation(grid: Grid, corner: str, cells: list[list[str]], problems: Problems) -> str:
    if means(corner, "variety") or means(corner, "concept"):
        rows_are = "varieties" if means(corner, "variety") else "concepts"
        why = f"the first header is {corner}"
    elif _likeness(cells) > 1.2 * _likeness(list(zip(*cells, strict=True))):
        rows_are, why = "concepts", "the forms in a row resemble each other"
    else:
        rows_are, why = "varieties", "the forms in a row do not resemble each other"
    message = f"a wide table whose rows are {rows_are}, because {why}; --rows decides otherwise"
    problems.add("assumed", grid.name, None, message)
    return rows_are


def _likeness(lines: Sequence[Sequence[str]]) -> float:
    """The chance that two cells of a line begin alike."""
    alike = pairs = 0
    for line in lines:
        counts = Counter(cell[:2] for cell in line if len(cell) > 1)
        alike += sum(count * (count - 1) for count in counts.values())
        pairs += counts.total() * (counts.total() - 1)
    return alike / max(pairs, 1)


def _attributes(titles: list[str], what: str) -> dict[str, int]:
    """Lines that describe the varieties or concepts. They lead: "family" is a concept too."""
    leading = takewhile(lambda title: any(means(title, role) for role in _ROLES[what]), titles)
    found = find_roles(list(leading), _ROLES[what])
    if "latitude" not in found:
        found.pop("longitude", None)  # the concept "long"
    never_concepts = ("latitude", "longitude", "glottocode") if what == "variety" else ()
    return {key(t): j for j, t in enumerate(titles) if key(t) in never_concepts} | found


def _distinct(names: list[str], places: list[str], problems: Problems) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name, place in zip(names, places, strict=True):
        seen[name] += 1
        distinct.append(f"{name} ({seen[name]})" if name and seen[name] > 1 else name)
        if distinct[-1] != name:
            problems.add("doubtful", place, name, f"the name is used twice; kept as {distinct[-1]}")
    return distinct


def _column_name(index: int) -> str:
    """As a spreadsheet shows it: A to Z, then AA."""
    return (_column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
