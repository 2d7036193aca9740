"""Small tables beside the wordlist: families, a list of concepts, and a marked review sheet."""

from pathlib import Path

import polars as pl

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.cldf.wordlist import Wordlist
from loanscope.etl.readers.entries import tidy_names
from loanscope.etl.readers.grid import Row, first_grid, name_of, read_text
from loanscope.etl.readers.headers import VARIETY_ROLES, body, find_roles, key, means, to_frame

REVIEW_COLUMNS = {"form_a": "form_id_a", "form_b": "form_id_b", "is_loan": "your_label"}


def add_families(wordlist: Wordlist, path: Path, encoding: str | None, problems: Problems) -> None:
    """Add to each variety what the table says of it. A row names one by name or by ID."""
    grid = first_grid(path, problems, encoding)
    rows = [row for row in grid.rows if len(row.cells) > 1]
    header = next((row for row in rows[:20] if find_roles(row.cells, VARIETY_ROLES)), None)
    if header is None:
        if {len(row.cells) for row in rows} != {2}:
            raise InputError(
                f"{path} needs the varieties in its first column, and a column Family."
            )
        header = Row(0, ["variety", "family"])
        grid.rows.insert(0, header)
    roles = find_roles(header.cells, VARIETY_ROLES)
    named = find_roles(header.cells, ["variety"]).get("variety", 0)
    # A column Language or Site names the varieties only if no other column comes first.
    roles["variety"] = 0 if named in roles.values() and 0 not in roles.values() else named
    table = to_frame(grid, header, body(grid, header, problems), roles, problems)
    table = tidy_names(table, "variety", *VARIETY_ROLES)

    used = wordlist["forms"].select(id="variety_id", location="location").drop_nulls("id")
    listed = wordlist.tables.get("varieties", used.clear())
    varieties = pl.concat([listed, used], how="diagonal").unique(
        "id", keep="first", maintain_order=True
    )
    ids = {
        str(label).lower(): identifier
        for column in ("name", "id")
        if column in varieties
        for label, identifier in zip(varieties[column], varieties["id"], strict=True)
    }
    table = table.with_columns(
        id=pl.col("variety").str.to_lowercase().replace_strict(ids, default=None)
    )
    if not table["id"].count():
        raise InputError(f"{path}: no row names a variety of the wordlist.")
    unusable = pl.col("id").is_null() | ~pl.col("id").is_first_distinct()
    message = "the wordlist has no such variety, or an earlier row names it"
    problems.add_rows("skipped", table.filter(unusable), "variety", message)
    table = table.filter(~unusable).drop("variety", "location")
    new = [pl.lit(None, pl.String).alias(name) for name in table.columns if name not in varieties]
    wordlist.tables["varieties"] = varieties.with_columns(new).update(table, on="id")


def add_marks(wordlist: Wordlist, path: Path, problems: Problems) -> None:
    """Add the pairs that were marked on a sheet from the site's review page."""
    grid = first_grid(path, problems)
    wanted = {key(title) for title in REVIEW_COLUMNS.values()}
    header = next((row for row in grid.rows if wanted <= set(map(key, row.cells))), None)
    if header is None:
        raise InputError(f"{path} needs the columns {', '.join(REVIEW_COLUMNS.values())}.")
    keys = [key(title) for title in header.cells]
    roles = {role: keys.index(key(title)) for role, title in REVIEW_COLUMNS.items()}
    if "forma" in keys and "formb" in keys:
        roles |= {"written_a": keys.index("forma"), "written_b": keys.index("formb")}
    marks = to_frame(grid, header, body(grid, header, problems), roles, problems)
    marks = marks.select(*roles, "location").drop_nulls("is_loan")
    earlier = wordlist.tables.get("pair_labels", marks.clear())
    wordlist.tables["pair_labels"] = pl.concat([earlier, marks], how="diagonal")


def read_concept_list(path: Path, concepts: pl.DataFrame, encoding: str | None) -> list[str]:
    """The IDs of the concepts that a file names, one on each line, by name or ID."""
    ids = {
        name_of(label).lower(): identifier
        for column in ("id", "name")
        for label, identifier in zip(concepts[column], concepts["id"], strict=True)
    }
    chosen = []
    for number, line in enumerate(read_text(path, encoding).splitlines(), 1):
        name = name_of(line).strip('"').lower()
        if name in ids:
            chosen.append(ids[name])
        elif name and name[0] != "#" and not (number == 1 and means(name, "concept")):
            raise InputError(f"{path}, line {number}: the wordlist has no concept {line.strip()}.")
    if not chosen:
        raise InputError(f"{path} names no concept.")
    return chosen
