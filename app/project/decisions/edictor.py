"""Cognate sets that she edited in the export for EDICTOR."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from loanscope.etl.readers.grid import Grid, Row
from loanscope.project.decisions.keys import Key, fold

# What COGID was when the file was written, which is how her edits are told from the rest.
BASELINE = "EXPORTED_COGID"
_NEEDED = {"DOCULECT", "CONCEPT", "FORM", "COGID"}
_NO_SET = ("", "0")


class Member(NamedTuple):
    row: int
    key: Key
    now: str
    was: str


def edictor_header(grid: Grid) -> Row | None:
    def is_header(row: Row) -> bool:
        titles = set(map(str.upper, row.cells))
        return titles >= _NEEDED and bool(titles & {BASELINE, "AUTO_COGID"})

    return next(filter(is_header, grid.rows), None)


def edited_sets(grid: Grid, header: Row) -> Iterator[list[Member]]:
    """Each set whose members are not those of a set of the export. Numbers play no part."""
    now, was = defaultdict(list), defaultdict(list)
    for member in _members(grid, header):
        concept = fold(member.key.concept)
        now[concept, member.now].append(member)
        was[concept, member.was].append(member)
    for (concept, _), members in now.items():
        if members != was[concept, members[0].was]:
            yield members


def _members(grid: Grid, header: Row) -> Iterator[Member]:
    titles = [title.upper() for title in header.cells]
    baseline = BASELINE if BASELINE in titles else "AUTO_COGID"
    for row in grid.rows[grid.rows.index(header) + 1 :]:
        if row.cells[0].startswith(("#", "@")):
            continue
        cells = defaultdict(str, zip(titles, row.cells, strict=False))
        # LingPy's minus sign marks a loan. A word with no number is in a set of its own.
        numbers = (cells[title].removeprefix("-") for title in ("COGID", baseline))
        sets = (f"row {row.number}" if number in _NO_SET else number for number in numbers)
        yield Member(row.number, Key(cells["DOCULECT"], cells["CONCEPT"], cells["FORM"]), *sets)


def set_name(forms: Iterable[str], taken: Collection[str]) -> str:
    """A new set is named for its commonest form. A number would be taken for an automatic set."""
    counts = Counter(forms)
    commonest = min(counts, key=lambda form: (-counts[form], form))
    # A spreadsheet would read -ka as a formula.
    stem = commonest if commonest[:1].isalpha() else f"set {commonest}"
    names = (stem, *(f"{stem} {number}" for number in range(2, len(taken) + 3)))
    return next(name for name in names if name not in taken)
