"""The acoustic measures (Heeringa 2004), from the cost tables that `spectra` computes."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from loanscope.analysis.aligners import GAP, EditAligner
from loanscope.analysis.costs import NEVER, overlay, sounds_only, vc_costs
from loanscope.analysis.lexicon import Lexicon
from loanscope.sounds.phonetics import nearest
from loanscope.sounds.segments import base

ACOUSTIC = ("barkfilter", "cochleagram", "formants")
SHIPPED = Path(__file__).parent / "data" / "acoustic_costs.tsv"


@cache
def read_costs(path: Path = SHIPPED) -> pl.DataFrame:
    return pl.read_csv(path, separator="\t", comment_prefix="#", glob=False)


def _recorded(table: pl.DataFrame) -> list[str]:
    return sorted(set(table["segment_a"]) - {GAP})


def stand_ins(lexicon: Lexicon, table: pl.DataFrame) -> dict[str, str | None]:
    """For each letter without a recording, the recorded sound that is used, if any."""
    recorded = _recorded(table)
    symbols = sounds_only(lexicon, base, tones=False).symbols
    letters = {symbol[end] for symbol in symbols for end in (0, -1)}
    return {letter: nearest(letter, recorded) for letter in sorted(letters - set(recorded))}


def acoustic_aligner(measure: str, lexicon: Lexicon, table: pl.DataFrame | None = None) -> EditAligner:
    """Diacritics and tones are ignored. A diphthong or affricate is compared half by half."""
    table = read_costs() if table is None else table
    words, recorded = sounds_only(lexicon, base, tones=False), _recorded(table)
    # The row after the gap's is for letters that resemble no recorded sound.
    known = np.ones((len(recorded) + 2,) * 2)
    overlay(known, recorded, table.with_columns(cost=pl.col(measure)))
    row = {sound: i for i, sound in enumerate(recorded)}
    row |= {letter: row.get(near or "", -1) for letter, near in stand_ins(lexicon, table).items()}
    halves = ([*(row[symbol[end]] for symbol in words.symbols), len(recorded)] for end in (0, -1))
    costs = np.mean([known[np.ix_(half, half)] for half in halves], axis=0)
    costs[vc_costs(words.symbols) == NEVER] = NEVER
    np.fill_diagonal(costs, 0)
    return EditAligner(words, costs)
