"""Possible donors from outside the wordlist. They are searched, and not classified."""

from dataclasses import dataclass, field

import polars as pl

COLUMNS = (
    *("donor", "family", "concept_id", "form", "segments", "spelling"),
    *("source", "recipient_family"),
)


@dataclass(frozen=True)
class Donors:
    """`words` has `COLUMNS`, all text, and is sorted by donor, concept and form.

    `family` may be null. `concept_id` is the wordlist's own, and null for a word of the user's
    whose concept the wordlist lacks. `recipient_family` is set where the word is listed because
    that family borrowed it: to score the family fairly, leave those rows out. `spelling` is the
    word read letter by letter, as segments, where a borrower may have taken it so.
    """

    words: pl.DataFrame = field(
        default_factory=lambda: pl.DataFrame(schema=dict.fromkeys(COLUMNS, pl.String))
    )
    lacking: tuple[str, ...] = ()  # what the reference donors had to do without
    skipped: int = 0  # faults that left out some of the user's words

    @property
    def names(self) -> list[str]:
        return self.words["donor"].unique().sort().to_list()
