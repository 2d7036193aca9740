"""Distances between any transcriptions, with no dataset around them."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from loanscope.analysis.arrays import Floats
from loanscope.analysis.compiled import in_parallel
from loanscope.analysis.lexicon import Lexicon
from loanscope.analysis.measures.aligners import Aligner
from loanscope.analysis.measures.catalogue import MEASURES
from loanscope.cldf.errors import InputError
from loanscope.forking import refuse_broken_fork
from loanscope.sounds.segments import MAX_SEGMENTS, is_known, is_vowel, read_segments, segment

Measures = Mapping[str, Callable[[Lexicon], Aligner]]


class Comparison(NamedTuple):
    measure: str
    distance: float
    alignment_a: str
    alignment_b: str


def _segments(word: str, segmented: bool) -> tuple[str, ...]:
    sounds = read_segments(word) if segmented or _has_clusters(word) else segment(word).segments
    if len(sounds) > MAX_SEGMENTS:
        raise InputError(
            f"“{word[:30]}…” has {len(sounds):,} segments; the limit is {MAX_SEGMENTS}."
        )
    return sounds


def _has_clusters(word: str) -> bool:
    """Whether its spaces set segments apart, of which some are several consonants, as in tɬ a."""
    parts = [segment(part).segments for part in word.split()] if " " in word.strip() else []
    clusters = [sounds for sounds in parts if len(sounds) > 1]
    return bool(clusters) and not any(is_vowel(sound) for sounds in clusters for sound in sounds)


def _numbered(words: Iterable[str | None] | pl.Series, categories: pl.Categories) -> pl.Series:
    if isinstance(words, str):
        raise InputError("distances takes two lists of words. For two single words, use compare.")
    try:
        text = (
            words.cast(pl.String)
            if isinstance(words, pl.Series)
            else pl.Series(values=words, dtype=pl.String)
        )
    except TypeError as error:
        raise InputError("Each word must be a string, or None where it is missing.") from error
    return text.cast(pl.Categorical(categories))


def distances(
    a: Iterable[str | None] | pl.Series,
    b: Iterable[str | None] | pl.Series,
    measure: str = "sca",
    *,
    segmented: bool = False,
    measures: Measures = MEASURES,
) -> Floats:
    """The distance between `a[i]` and `b[i]` for each i; NaN where either is None or empty.

    Words are IPA. With `segmented`, they are space-separated segments, as in `forms.segments`.
    """
    refuse_broken_fork()
    if measure not in measures:
        raise InputError(f"{measure} is not a measure. They are: {', '.join(measures)}.")
    categories = pl.Categories.random()
    sides = in_parallel(lambda words: _numbered(words, categories), (a, b))
    if len(sides[0]) != len(sides[1]):
        raise InputError(
            f"The lists must be equally long, but have {len(sides[0])} and {len(sides[1])} words."
        )
    # Each distinct string is segmented once. The last word stands for the missing ones.
    distinct = categories.to_series()
    lexicon = Lexicon.of([*(_segments(word or "", segmented) for word in distinct), ()])
    first, second = (
        side.to_physical().fill_null(len(distinct)).to_numpy().view(np.int32) for side in sides
    )
    found = measures[measure](lexicon).distances(first, second)
    empty = lexicon.lengths == 0
    if empty[:-1].any() or any(side.has_nulls() for side in sides):
        found[empty[first] | empty[second]] = np.nan
    return found


def compare(
    a: str, b: str, *, segmented: bool = False, measures: Measures = MEASURES
) -> list[Comparison]:
    """Every measure's distance between two words, with its alignment."""
    refuse_broken_fork()
    words = [_segments(word, segmented) for word in (a, b)]
    for word, sounds in zip((a, b), words, strict=True):
        if not sounds:
            raise InputError(f"“{word}” holds no sound.")
    lexicon, first, second = Lexicon.of(words), np.array([0]), np.array([1])
    aligners = {name: make(lexicon) for name, make in measures.items()}
    return [
        Comparison(
            name,
            float(aligner.distances(first, second)[0]),
            *aligner.alignments(first, second).row(0),
        )
        for name, aligner in aligners.items()
    ]


def unknown_symbols(*words: str) -> list[str]:
    return sorted(
        {sound for word in words for sound in segment(word).segments if not is_known(sound)}
    )
