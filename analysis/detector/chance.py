"""Chance as the yardstick: what pairs score when they cannot be loans."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import minimize
from scipy.special import expit

from loanscope.analysis.corpus import Corpus
from loanscope.analysis.detector.pooling import Pooling
from loanscope.analysis.lexicon import Floats, Ints

USUAL_MIDPOINT = 0.8
_MIDPOINT_RANGE = (0.0, 3.0)
_LOAN_SPREAD = 0.8
_USUAL_CHANCE, _USUAL_PAIRS = (-1.7, 0.9), 200
# For chance's shift, the log odds of a loan, and the loans' mean score.
_PRIOR_MEANS, _PRIOR_SPREADS = np.array([0, -3, 1.8]), np.array([0.2, 2, 0.7])
_WANTED_PAIRS = 600_000
_MAX_SHIFT = 12


def chance_scores(corpus: Corpus, pooling: Pooling, lengths: Ints, x: Ints, y: Ints) -> Floats:
    """Sorted scores of the same cells' pairs, with one cell swapped for another concept's.

    Words for one concept are alike in length in any two languages, and would beat an unmatched
    yardstick for that alone. So the substitute is a cell of that family of about that length.
    """
    length = np.add.reduceat(lengths * corpus.word_share, pooling.starts[:-1]).round(9)
    jitter = np.random.default_rng(0).random(len(length)) / 2
    order = np.lexsort((length + jitter, pooling.family))
    rank = np.argsort(order)
    shifts = int(np.clip(_WANTED_PAIRS // len(corpus.cross), 1, 2 * _MAX_SHIFT))
    scores = []
    for k in range(shifts):
        kept, swapped = (x, y) if k % 2 else (y, x)
        place = rank[swapped] + (k // 2 + 1) * np.where((rank[swapped] + k // 2) % 2, 1, -1)
        other = order[place.clip(0, len(order) - 1)]
        usable = pooling.family[other] == pooling.family[swapped]
        usable &= pooling.concept[other] != pooling.concept[kept]
        scores.append(pooling.compare(kept[usable], other[usable])[2])
    return np.sort(np.concatenate(scores))


def midpoint(real: Floats, chance: Floats, concepts: int) -> float:
    """The score at which a pair is as likely a loan as not, found without labels.

    The real pairs are fitted as a mixture: chance pairs, shifted a little because words for one
    concept are alike in small ways anyway, and a bell of loans. Recent loans make a bell far to
    the right, and old ones a bell that overlaps chance. Pairs of one concept are far from
    independent, so the wordlist outweighs the priors in proportion to its concepts.
    """
    edges = np.linspace(-6, 8, 281)
    score = (edges[1:] + edges[:-1]) / 2
    seen = np.histogram(real.clip(-6, 8), edges)[0] * min(1, 10 * concepts / len(real))
    # A short list has too few chance pairs to show their tail, so a usual bell is mixed in.
    counts = gaussian_filter1d(np.histogram(chance.clip(-6, 8), edges)[0].astype(float), 2)
    strangers = counts + _USUAL_PAIRS * _bell(score, *_USUAL_CHANCE) + 1e-7 * len(chance)

    def parts(guess: Floats) -> tuple[Floats, Floats]:
        shift, odds, centre = guess
        shifted = np.interp(score - shift, score, strangers)
        loans = _bell(score, centre, _LOAN_SPREAD)
        return expit(-odds) * shifted / shifted.sum(), expit(odds) * loans

    def loss(guess: Floats) -> float:
        doubt = (((guess - _PRIOR_MEANS) / _PRIOR_SPREADS) ** 2).sum() / 2
        return float(doubt - seen @ np.log(sum(parts(guess)) + 1e-300))

    fitted = minimize(loss, _PRIOR_MEANS, method="Nelder-Mead").x
    others, loans = parts(fitted)
    rising = score >= np.median(real)
    odds = np.maximum.accumulate(np.log((loans + 1e-300) / (others + 1e-300))[rising])
    return round(float(np.interp(0, odds, score[rising]).clip(*_MIDPOINT_RANGE)), 3)


def _bell(score: Floats, centre: float, spread: float) -> Floats:
    height = np.exp(-(((score - centre) / spread) ** 2) / 2) + 1e-300
    return np.asarray(height / height.sum())


def by_chance(scores: Floats, chance: Floats) -> Floats:
    """The share of chance pairs that score as high."""
    return (len(chance) - np.searchsorted(chance, scores) + 1) / (len(chance) + 1)
