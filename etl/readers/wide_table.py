"""A table of varieties by concepts, either way round. Gabmap's files are such tables."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import polars as pl

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.etl.readers.grid import Grid, Row, name_of
from loanscope.etl.readers.headers import VARIETY_ROLES, body, find_roles, is_comment, key, means
from loanscope.etl.readers.long_table import NAME_COLUMNS, missing_roles

_NUMBERING = ("id", "no", "nr", "number", "n", "")
_ROLES = {"variety": VARIETY_ROLES, "concept": ("concepticon_id",)}
_NEVER_CONCEPTS = ("latitude", "longitude", "glottocode")
_NOT_A_FORM = re.compile(r"^[A-Z]|^[-−+]?\d")
_DESCRIPTIVE = re.compile(
    r"id|comments?|notes|remarks|pos|partofspeech|wordclass|semantic(field|domain)|subgroup|subfamily"
    r"|iso(code|6393)?|.*gloss|.*translation|definition"
)


def read_wide(
    grid: Grid, rows_are: str | None, named: Mapping[str, str], problems: Problems
) -> pl.DataFrame:
    header = _with_corner(grid, _header(grid))
    rows = body(grid, header, problems)
    if not rows or len(header.cells) < 2:
        raise InputError(f"{grid.name} is not a wordlist: it needs a header and rows of cells.")
    first = _name_column(grid, header, rows, named)
    names = [name_of(row.cells[first]) for row in rows]
    titles = [name_of(title) for title in header.cells[first + 1 :]]
    cells = [row.cells[first + 1 :] for row in rows]
    if not rows_are:
        _refuse_long(grid, header, rows, first, named)
        rows_are = _orientation(grid, next(iter(named), header.cells[first]), cells, problems)
    down, across = ("variety", "concept") if rows_are == "varieties" else ("concept", "variety")

    columns = list(zip(*cells, strict=True))
    about_rows, other_columns = _descriptions(grid, titles, columns, down, problems)
    about_columns, other_rows = _descriptions(grid, names, cells, across, problems)
    row_places = [grid.place(row.number) for row in rows]
    by_row = {"location": row_places, down: _distinct(names, row_places, problems)}
    column_places = [_column_name(first + 1 + j) for j in range(len(titles))]
    header_places = [f"{grid.place(header.number)}, column {place}" for place in column_places]
    by_column = {"column": column_places, across: _distinct(titles, header_places, problems)}

    forms = pl.DataFrame({"value": [cell for row in cells for cell in row]}, {"value": pl.String})
    position = pl.int_range(pl.len())
    return (
        forms.with_columns(i=position // len(titles), j=position % len(titles))
        .filter(pl.col("value") != "")
        .join(_frame(by_row | about_rows, "i", other_rows), on="i", maintain_order="left")
        .join(_frame(by_column | about_columns, "j", other_columns), on="j", maintain_order="left")
        .with_columns(location=pl.format("{}, column {}", "location", "column"))
        .drop("i", "j", "column")
    )


def _frame(columns: dict[str, list[str]], index: str, without: list[int]) -> pl.DataFrame:
    frame = pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
    numbered = frame.select(pl.all().replace("", None), pl.int_range(pl.len()).alias(index))
    return numbered.filter(~pl.col(index).is_in(without))


def _header(grid: Grid) -> Row:
    """The first row that is about as wide as the table; a title above it is narrower."""
    rows = [row for row in grid.rows[:100] if not is_comment(row) or len(row.cells) > 2]
    rows = rows or grid.rows
    widths = sorted(len(row.cells) for row in rows)
    usual = widths[(len(widths) - 1) * 2 // 3]
    return next(row for row in rows if len(row.cells) >= 0.75 * usual)


def _with_corner(grid: Grid, header: Row) -> Row:
    """R writes no header at all above the rows' names, so every row is one cell longer."""
    below = grid.rows[grid.rows.index(header) + 1 :]
    if sum(len(row.cells) > len(header.cells) for row in below) <= max(1, len(below) / 2):
        return header
    if any(row.width != header.width + 1 for row in below):
        raise InputError(
            f"{grid.place(header.number)}: the last column has no header. The names of the "
            "varieties or concepts belong in the first column."
        )
    header.cells.insert(0, "")
    return header


def _name_column(grid: Grid, header: Row, rows: list[Row], named: Mapping[str, str]) -> int:
    """The one that the user named, or the first after any that are blank or number the rows."""
    for role, title in named.items():
        if role not in (found := find_roles(header.cells[:-1], [role], named)):
            raise InputError(f"{grid.place(header.number)} has no column {title} before its forms.")
        return found[role]
    for j, title in enumerate(header.cells[:-2]):
        filled = [row.cells[j] for row in rows if row.cells[j]]
        heads_names = any(means(header.cells[j + 1], role) for role in _ROLES)
        numbers = all(map(str.isdigit, filled)) and title
        if filled and not (key(title) in _NUMBERING and (heads_names or numbers)):
            return j
    return len(header.cells) - 2


def _refuse_long(
    grid: Grid, header: Row, rows: list[Row], first: int, named: Mapping[str, str]
) -> None:
    """A long table whose headers are not the usual ones must not pass for a wide one."""
    missing, names = missing_roles(header, named), {row.cells[first] for row in rows}
    corner = header.cells[first]
    numbered = first and not named and not any(means(corner, role) for role in _ROLES)
    nearly_long = len(missing) == 1 and len(header.cells) < 10
    if len(names) <= len(rows) / 2 or (numbered and header.cells[first - 1]) or nearly_long:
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


def _descriptions(
    grid: Grid, titles: list[str], lines: Sequence[Sequence[str]], what: str, problems: Problems
) -> tuple[dict[str, list[str]], list[int]]:
    """What some lines say of each variety or concept, and which lines hold no forms.

    "Family" and "long" are concepts too. So a line describes only if it comes before the first
    forms or its title is no concept, and if its cells repeat or begin as no form does.
    """
    found, formless, leading = dict[str, list[str]](), [], True
    for k, (title, line) in enumerate(zip(titles, lines, strict=True)):
        role = next((role for role in _ROLES[what] if means(title, role)), None)
        filled = [cell for cell in line if cell]
        names = len(set(filled)) <= len(filled) / 2 or any(map(_NOT_A_FORM.search, filled))
        if role and (key(title) in _NEVER_CONCEPTS or (leading and names)):
            found.setdefault(role, list(line))
            problems.add("assumed", grid.name, title, f"{title} gives the {role}, not forms")
        elif _DESCRIPTIVE.fullmatch(key(title)):
            problems.add("assumed", grid.name, title, f"{title} holds no forms, and is left out")
        elif filled:
            leading = False
            continue
        formless.append(k)
    return found, formless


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
