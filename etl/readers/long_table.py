"""A table with a row for each form. LingPy's and EDICTOR's files are such tables."""

from collections.abc import Mapping

import polars as pl

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.etl.readers.entries import tidy_names
from loanscope.etl.readers.grid import Grid, Row
from loanscope.etl.readers.headers import HEADERS, body, find_roles, only_kept, to_frame

NAME_COLUMNS = (
    "Name the columns: --column variety=HEADER --column concept=HEADER --column form=HEADER"
)


def missing_roles(header: Row, named: Mapping[str, str]) -> list[str]:
    roles = find_roles(header.cells, ("variety", "concept", "form", "segments"), named)
    if "segments" in roles:
        roles.setdefault("form", roles["segments"])
    return [role for role in ("variety", "concept", "form") if role not in roles]


def find_header(grid: Grid, named: Mapping[str, str], certain: bool) -> Row | None:
    """The header row, if this is a long table."""
    for start, row in enumerate(grid.rows[:100]):
        if not missing_roles(row, named):
            # A wide table can have the concepts "word" and "meaning", but names a variety once.
            roles = find_roles(row.cells, HEADERS, named)
            at, below = roles["variety"], grid.rows[start + 1 :]
            names = [other.cells[at] if at < len(other.cells) else "" for other in below]
            unexplained = len(list(filter(None, row.cells))) - len(set(roles.values()))
            if certain or unexplained < 2 or len(names) < 2 or len(set(names)) < 0.9 * len(names):
                return row
    return None


def read_long(
    grid: Grid, header: Row, named: Mapping[str, str], kept: tuple[str, ...], problems: Problems
) -> pl.DataFrame:
    roles = find_roles(header.cells, HEADERS, named)
    for role, title in named.items():
        if role not in roles:
            raise InputError(f"{grid.name} has no column {title}, only {', '.join(header.cells)}.")
    used = ", ".join(f"{role} = {header.cells[position]}" for role, position in roles.items())
    problems.add("assumed", grid.name, None, f"a row for each form, with the columns {used}")
    entries = to_frame(grid, header, body(grid, header, problems), roles, problems)
    twins = [header.cells[position] for position in roles.values()]
    entries = only_kept(entries, (*kept, *twins), grid.name, problems)
    for what in ("variety", "concept"):
        # Merged cells, or a name typed once above its rows.
        names = entries[what].drop_nulls()
        if 0 < len(names) <= len(entries) / 2 and names.is_unique().all() and entries[what][0]:
            problems.add("assumed", grid.name, None, f"a row without a {what} has the one above")
            entries = entries.with_columns(pl.col(what).forward_fill())
    wider: list[str] = [role for role in ("site", "language", "family") if role in roles]
    wider = [role for role in wider if roles[role] != roles["variety"]]
    for role in (role for role in wider if role != "family"):
        unnamed = entries.filter(pl.col("variety").is_null()).drop_nulls(role)
        problems.add_rows(
            "corrected", unnamed, role, f"the row has no variety, so its {role} is used"
        )
        entries = entries.with_columns(variety=pl.coalesce("variety", role))
    return _told_apart(entries, wider)


def _told_apart(entries: pl.DataFrame, wider: list[str]) -> pl.DataFrame:
    """Speaker 1 of Uzbek is not speaker 1 of Tajik, nor is Uzbek at a site the Tajik there."""
    entries = tidy_names(entries, "variety", *wider)
    for role in wider:
        # A slip in one row does not split a variety: each part must answer the same concepts.
        given = pl.col(role).is_not_null()
        answers = pl.struct(pl.col(role).str.to_lowercase(), "concept").filter(given).n_unique()
        shared = (answers > 1.2 * pl.col("concept").n_unique()).over("variety")
        both = pl.format("{} ({})", role, "variety")
        entries = entries.with_columns(variety=pl.when(shared).then(both).otherwise("variety"))
    return entries
