"""The reference donors' words for some concepts."""

from collections.abc import Iterable, Mapping, Set
from pathlib import Path
from typing import NamedTuple

import polars as pl

from loanscope.etl.references.donors import espeak, lists, store
from loanscope.etl.references.donors.languages import languages
from loanscope.etl.references.donors.pronunciation import Pronouncer, as_spelt
from loanscope.etl.references.downloads import fetch_if_possible

COLUMNS = (
    "donor",
    "family",
    "concepticon_id",
    "form",
    "segments",
    "spelling",
    "source",
    "recipient_family",
)
ESPEAK = "eSpeak NG"


class References(NamedTuple):
    words: pl.DataFrame  # with `COLUMNS`, all text
    lacking: tuple[str, ...]  # the downloads that could not be had, and eSpeak if it could not


def reference_donors(concepticon_ids: Iterable[str]) -> References:
    """`recipient_family` is set where a word is known as the source of a loan in that family."""
    wanted = set(concepticon_ids)
    if not wanted:
        return References(_frame([]), ())
    files = {name: path for name in lists.FILES if (path := fetch_if_possible(name))}
    lacking = tuple(name for name in lists.FILES if name not in files)
    lacking += () if espeak.load() else (ESPEAK,)
    words = store.remembered(wanted, lacking, lambda new: _convert(new, files))
    return References(words.sort(COLUMNS), lacking)


def _convert(wanted: Set[str], files: Mapping[str, Path]) -> pl.DataFrame:
    pronouncer = Pronouncer(espeak.load(), files.get(lists.WIKIPRON))
    readings: dict[tuple[str, str, str | None], list[str]] = {}
    rows = []
    # By donor, because a change of voice is slow.
    for entry in sorted(lists.entries(wanted, files), key=lambda entry: entry.donor):
        donor, concept, form, source, scheme, recipient = entry
        language = languages()[donor]
        if (donor, form, scheme) not in readings:
            readings[donor, form, scheme] = pronouncer.readings(form, language, scheme)
        for segments in readings[donor, form, scheme]:
            word = form, segments, as_spelt(form, language)
            rows.append((donor, language.family, concept, *word, source, recipient))
    same = ["donor", "concepticon_id", "segments", "recipient_family"]
    return _frame(rows).unique(same, keep="first", maintain_order=True)


def _frame(rows: Iterable[tuple[str | None, ...]]) -> pl.DataFrame:
    return pl.DataFrame(list(rows), schema=dict.fromkeys(COLUMNS, pl.String), orient="row")
