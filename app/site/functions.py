"""The distances as SQL functions, with the costs that the dataset's own build used."""

import sqlite3
from contextlib import closing, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loanscope.cldf.errors import InputError
from loanscope.site.database import connect
from loanscope.sounds.plain import plain

if TYPE_CHECKING:
    from loanscope.comparing import Comparison, Measures

LONGEST_WORD = 300


@lru_cache(maxsize=2)
def _measures(path: Path, built: int) -> "Measures":
    from loanscope.analysis.measures.acoustic import ACOUSTIC
    from loanscope.analysis.measures.catalogue import with_tables
    from loanscope.analysis.measures.costs import CostTable

    query = "SELECT segment_a, segment_b, cost FROM segment_costs WHERE measure = ?"
    with closing(connect(path)) as connection:
        custom = connection.execute("SELECT 1 FROM about WHERE key = 'acoustic_costs'").fetchone()
        names = ("pmi", *ACOUSTIC) if custom else ("pmi",)
        return with_tables({name: CostTable(connection.execute(query, [name])) for name in names})


def compare_words(
    path: Path, a: str, b: str, measure: str | None = None, segmented: bool = False
) -> "list[Comparison]":
    from loanscope.comparing import compare

    if max(len(a), len(b)) > LONGEST_WORD and not segmented:
        raise InputError(f"A word may have at most {LONGEST_WORD} characters.")
    measures = _measures(path, path.stat().st_mtime_ns)
    return compare(
        a, b, segmented=segmented, measures={measure: measures[measure]} if measure else measures
    )


def warm_up(path: Path) -> None:
    with suppress(OSError, sqlite3.Error, RuntimeError):  # the server has already stopped
        from loanscope.analysis.cognates.alignment import aligned_texts

        compare_words(path, "a", "a")
        aligned_texts(["t a", "a"], [1, 1])


def _compared(
    path: Path, aligned: bool, a: Any, b: Any, measure: str = "sca"
) -> float | str | None:
    try:
        [found] = compare_words(path, str(a or ""), str(b or ""), measure)
    except InputError:
        return None
    return f"{found.alignment_a} | {found.alignment_b}" if aligned else found.distance


def register(connection: sqlite3.Connection, path: Path) -> None:
    """`distance(a, b[, measure])` and `alignment(...)` are NULL for an empty or overlong word."""
    for arguments in (2, 3):
        for name, aligned in (("distance", False), ("alignment", True)):
            connection.create_function(
                name, arguments, partial(_compared, path, aligned), deterministic=True
            )
    connection.create_function(
        "plain", 1, lambda text: plain(str(text or "")[:LONGEST_WORD]), deterministic=True
    )
