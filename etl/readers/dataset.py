"""Anybody's CLDF Wordlist."""

from pathlib import Path

import polars as pl

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.cldf.read import TableFile, find_layout
from loanscope.cldf.schema import WORDLIST
from loanscope.cldf.wordlist import Wordlist
from loanscope.etl.options import ReadOptions
from loanscope.etl.readers.entries import tidy_names
from loanscope.etl.readers.grid import Grid, Row, first_grid, read_text
from loanscope.etl.readers.headers import HEADERS as USUAL
from loanscope.etl.readers.headers import VARIETY_ROLES, blank_out, body, key, named_roles, to_frame
from loanscope.etl.readers.table import read_table

# CLDF has no terms for these, so they are found by their usual headers.
_ROLES = {
    "forms": ("loan", "origin", "cognate_set", "xenolog_set"),
    "varieties": VARIETY_ROLES,
    "borrowings": ("origin",),
}
_NEEDED = {"variety_id": "Language_ID", "concept_id": "Parameter_ID"}


def read_dataset(path: Path, options: ReadOptions, problems: Problems) -> Wordlist:
    layout = find_layout(path)
    named = named_roles(options.columns)
    tables, unfound = {}, set(named.values())
    grids = {name: _grid(file, options, problems) for name, file in layout.tables.items()}
    blank_out(list(grids.values()), options.ignore)
    for name, file in layout.tables.items():
        grid, header = grids[name], grids[name].rows[0]
        rows = body(grid, header, problems, comments=False)
        chosen = {role: named[role] for role in _choosable(name) if role in named}
        roles = _find_columns(name, file, header, rows, chosen)
        if "cognates" in layout.tables and name == "forms" and "cognate_set" not in chosen:
            roles.pop("cognate_set", None)
        unfound -= {title for role, title in chosen.items() if role in roles}
        if name == "forms" and not (_NEEDED.keys() <= roles.keys()):
            if not layout.metadata:
                return read_table(file.path, options, problems)  # a spreadsheet called forms.csv
            raise InputError(f"{grid.name} needs the columns Language_ID and Parameter_ID.")
        tables[name] = _frame(grid, header, rows, roles, file, problems)
    if unfound:
        raise InputError(f"--column: the dataset has no column {min(unfound)} for that role.")
    # A column that the user names replaces the dataset's own table of such labels.
    for table, roles_of in {
        "cognates": {"cognate_set"},
        "borrowings": {"loan", "xenolog_set"},
    }.items():
        if any(role in named for role in roles_of):
            tables.pop(table, None)
    tables = {name: _experts_only(name, frame, problems) for name, frame in tables.items()}
    problems.add("assumed", path.resolve().name, None, "a CLDF Wordlist")
    bibtex = _bibliography(layout.bibtex, options.encoding) if layout.bibtex.is_file() else ""
    return Wordlist(tables, {"dc:title": _title(path)} | layout.properties, bibtex)


def _grid(file: TableFile, options: ReadOptions, problems: Problems) -> Grid:
    """The table as its dialect describes it, with a header as its first row."""
    grid = first_grid(file.path, problems, options.encoding or file.encoding, file.delimiter)
    rows = [row for row in grid.rows if row.number > file.skipped_rows]
    if file.comment:
        rows = [row for row in rows if not row.cells[0].startswith(file.comment)]
    return Grid(grid.name, [Row(0, list(file.header)), *rows] if file.header or not rows else rows)


def _bibliography(path: Path, encoding: str | None) -> str:
    from pycldf import Sources

    text = read_text(path, encoding)
    try:
        Sources().add(text)
    except Exception as error:  # the parser has many kinds
        raise InputError(f"{path} is not valid BibTeX: {error}") from error
    return text


def _title(path: Path) -> str:
    folder = path.resolve() if path.is_dir() else path.resolve().parent
    return folder.parent.name if folder.name == "cldf" else folder.name


def _choosable(name: str) -> tuple[str, ...]:
    if name == "forms":
        return (*_ROLES[name], "form", "segments")
    return _ROLES[name] if name == "varieties" else ()


def _find_columns(
    name: str, file: TableFile, header: Row, rows: list[Row], chosen: dict[str, str]
) -> dict[str, int]:
    """Each column's position: by the user's choice, else its CLDF term, else its usual header."""
    keys = [key(title) for title in header.cells]
    roles = {role: header.cells.index(t) for t, role in file.names.items() if t in header.cells}
    usual = {column.name: [key(column.header)] for column in WORDLIST[name].columns}
    for role in _ROLES.get(name, ()):
        usual[role] = usual.get(role, []) + USUAL[role].split()
    for role, titles in usual.items():
        free = [keys.index(t) for t in titles if t in keys and keys.index(t) not in roles.values()]
        filled = [position for position in free if any(row.cells[position] for row in rows)]
        if filled:
            roles.setdefault(role, filled[0])
    for role, title in chosen.items():
        roles.pop(role, None)
        if key(title) in keys:
            roles[role] = keys.index(key(title))
    return roles


def _frame(
    grid: Grid,
    header: Row,
    rows: list[Row],
    roles: dict[str, int],
    file: TableFile,
    problems: Problems,
) -> pl.DataFrame:
    if "location" in roles:  # our own table of problems, whose locations are in the first source
        names = list(roles)
        cells = [[row.cells[roles[name]] or None for name in names] for row in rows]
        return pl.DataFrame(cells, dict.fromkeys(names, pl.String), orient="row")
    frame = to_frame(grid, header, rows, roles, problems)
    for role, position in roles.items():
        title = header.cells[position]
        column = pl.col(role).replace(file.nulls.get(title, []), None)
        if role in ("segments", "source") and title in file.separators:
            ours = " " if role == "segments" else ";"
            column = column.str.replace_all(file.separators[title], ours, literal=True)
        frame = frame.with_columns(column)
        if role == "concept_id" and title in file.separators:  # one form with several meanings
            frame = frame.with_columns(pl.col(role).str.split(file.separators[title])).explode(role)
    return tidy_names(frame, "name", "family", "language")


def _experts_only(name: str, rows: pl.DataFrame, problems: Problems) -> pl.DataFrame:
    """Leave out judgements that the dataset marks as a program's: they are not labels."""
    if name not in ("cognates", "borrowings") or rows.is_empty():
        return rows
    sets = [pl.col(c).str.contains("^auto-") for c in ("cognate_set", "xenolog_set") if c in rows]
    methods = [
        pl.col(column).str.contains("(?i)auto|lingpy|lingrex|lexstat|^sca|turchin|infomap")
        for column in rows.columns
        if key(column).endswith("detectionmethod")
    ]
    if not sets and not methods:
        return rows
    automatic = pl.any_horizontal(*sets, *methods).fill_null(False)
    if count := len(rows.filter(automatic)):
        message = f"{count:,} rows are marked as automatic, so they are not taken as expert labels"
        problems.add("assumed", WORDLIST[name].file, None, message)
    return rows.filter(~automatic)
