"""A table with a row for each form. LingPy's and EDICTOR's files are such tables."""

from collections.abc import Mapping

import polars as pl

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.etl.readers.grid import Grid, Row
from loanscope.etl.readers.headers import HEADERS, body, find_roles, to_frame

NAME_COLUMNS = (
    "Name the columns: --column variety=HEADER --column concept=HEADER --column form=HEADER"
)


def missing_roles(header: Row, named: Mapping[str, str]) -> list[str]:
    roles = find_roles(header.cells, ("variety", "concept", "form", "segments"), named)
    if "segments" in roles:
        roles.setdefault("form", roles["segments"])
    return [role for role in ("variety", "concept", "form") if role not in roles]


def find_header(grid: Grid, named: Mapping[str, str]) -> Row | None:
    """The header row, if this is a long table."""
    for row in grid.rows[:100]:
        if not missing_roles(row, named):
            # A wide table can have concepts called "word" and "meaning", but a variety only once.
            column = find_roles(row.cells, ["variety"], named)["variety"]
            varieties = [other.cells[column] for other in grid.rows if len(other.cells) > column]
            if len(row.cells) < 30 or len(set(varieties)) < len(varieties) / 2:
                return row
    return None


def read_long(
    grid: Grid, header: Row, named: Mapping[str, str], problems: Problems
) -> pl.DataFrame:
    roles = find_roles(header.cells, HEADERS, named)
    for role, title in named.items():
        if title and role not in roles:
            raise InputError(f"{grid.name} has no column {title}, only {', '.join(header.cells)}.")
    used = ", ".join(f"{role} = {header.cells[position]}" for role, position in roles.items())
    problems.add("assumed", grid.name, None, f"a row for each form, with the columns {used}")
    entries = to_frame(grid, header, body(grid, header, problems), roles, problems)
    if "language" in roles and roles["variety"] == roles.get("site"):
        # Where two languages are spoken at one site, the site alone does not name a variety.
        shared = pl.col("language").drop_nulls().n_unique().over("site") > 1
        both = pl.format("{} ({})", "language", "site")
        entries = entries.with_columns(variety=pl.when(shared).then(both).otherwise("variety"))
    return entries
