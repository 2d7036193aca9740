"""Sound correspondences: the log odds of two letters in related words, against chance."""

import numpy as np

from loanscope.analysis.arrays import Floats, Ints
from loanscope.analysis.corpus import Pairs
from loanscope.analysis.loans.parameters import CorrespondenceParameters
from loanscope.analysis.measures.aligners import ScaAligner
from loanscope.analysis.patterns.prior import prior_log_odds


def learn_log_odds(
    sca: ScaAligner, related: Pairs, word_concept: Ints, parameters: CorrespondenceParameters
) -> Floats:
    """From SCA's alignments of the `related` words. The shape is (letters, letters)."""
    letters = sca.lexicon
    counts = _counts(sca, related, word_concept, 1 / 2)
    counts += counts.T

    frequency = np.bincount(letters.codes) + parameters.letter_pseudocount  # (letters,)
    frequency /= frequency.sum()
    # In `prior` and `posterior`, each row is the distribution of one letter's partners.
    prior = np.exp(prior_log_odds(letters, parameters.prior)) * frequency
    prior /= prior.sum(axis=1, keepdims=True)
    seen = counts.sum(axis=1, keepdims=True)
    posterior = (counts + parameters.prior_count * prior) / (seen + parameters.prior_count)

    log_odds = np.log(posterior / frequency)
    return np.asarray((log_odds + log_odds.T) / 2 - parameters.match_margin)


def adapted_log_odds(
    usual: Floats,
    spoken: Ints,
    sca: ScaAligner,
    loans: Pairs,
    word_concept: Ints,
    parameters: CorrespondenceParameters,
) -> Floats:
    """How one borrower, whose words have the letters `spoken`, renders one donor's letters.

    Rows are the borrower's letters and columns the donor's. The `usual` log odds are the prior.
    """
    counts = _counts(sca, loans, word_concept, 1)
    frequency = np.bincount(spoken, minlength=len(usual))[:, None] + parameters.letter_pseudocount
    frequency = frequency / frequency.sum()
    prior = np.exp(usual) * frequency
    prior /= prior.sum(axis=0)
    weight = parameters.usual_count
    posterior = (counts + weight * prior) / (counts.sum(axis=0) + weight)
    return np.asarray(np.log(posterior / frequency) - parameters.match_margin)


def _counts(sca: ScaAligner, related: Pairs, word_concept: Ints, damping: float) -> Floats:
    """A concept with a hundred variants of one word must not outvote the others."""
    concept = word_concept[related.a]
    weight = 1 / np.bincount(concept)[concept] ** damping  # (pairs,)
    return sca.correspondences(related.a, related.b, weight)[:-1, :-1]  # without the gap
