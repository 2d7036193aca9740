"""Sums and means over each variety's uses. A use is a word in one variety."""

import numpy as np
from scipy import sparse

from loanscope.analysis.arrays import Bools, Floats, Ints
from loanscope.analysis.corpus import Corpus


def membership(group: Ints, groups: int) -> sparse.csr_array:
    """Multiplying by it sums the rows of each group."""
    ones = np.ones(len(group), np.float32)
    return sparse.csr_array((ones, (group, np.arange(len(group)))), (groups, len(group)))


class ByVariety:
    """`values` have a row for each use."""

    def __init__(self, corpus: Corpus) -> None:
        self._variety = corpus.uses[1]
        self._members = membership(self._variety, len(corpus.varieties))
        self.uses = np.bincount(self._variety, minlength=len(corpus.varieties)).clip(min=1)

    def sum(self, values: Floats | Bools) -> Floats:
        return np.asarray(self._members @ values)

    def mean(self, values: Floats) -> Floats:
        return np.asarray((self.sum(values).T / self.uses).T)

    def centred(self, values: Floats) -> Floats:
        """Less their variety's mean."""
        return np.asarray(values - self.mean(values)[self._variety])
