"""What the cost-table measures share."""

from collections.abc import Callable

import numpy as np
import polars as pl

from loanscope.analysis.aligners import GAP
from loanscope.analysis.corpus import numbers
from loanscope.analysis.lexicon import Floats, Lexicon
from loanscope.sounds.segments import MORPHEME_BREAK, is_tone, is_vowel

NEVER = 3.0  # dearer than a deletion and an insertion


def sounds_only(lexicon: Lexicon, symbol_of: Callable[[str], str], tones: bool = True) -> Lexicon:
    def kept(sound: str) -> str | None:
        silent = sound == MORPHEME_BREAK or (not tones and is_tone(sound))
        return None if silent else symbol_of(sound)

    return lexicon.recode(kept)


def vc_costs(symbols: list[str]) -> Floats:
    """Unit costs, but vowels align only with vowels, and tones with tones."""
    kind = np.array([is_vowel(symbol) + 2 * is_tone(symbol) for symbol in symbols])
    costs = 1 - np.eye(len(symbols) + 1)
    costs[:-1, :-1][kind[:, None] != kind] = NEVER
    return costs


def overlay(costs: Floats, symbols: list[str], table: pl.DataFrame) -> Floats:
    """`costs`, with those that a table of `segment_a`, `segment_b` and `cost` has in their place."""
    names = pl.Series([*symbols, GAP])
    a, b = numbers(table["segment_a"], names), numbers(table["segment_b"], names)
    known = (a >= 0) & (b >= 0)
    costs[a[known], b[known]] = costs[b[known], a[known]] = table["cost"].to_numpy()[known]
    return costs
