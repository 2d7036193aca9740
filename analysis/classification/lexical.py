"""Lexical similarity as a language survey counts it: the share of concepts with a cognate."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import squareform

from loanscope.analysis.arrays import Bools, Floats, Ints
from loanscope.analysis.corpus import Corpus

# Far below the step between two shares of concepts.
_TIE_BREAK = 1e-9


@dataclass(frozen=True)
class CognateSets:
    """A row for each set that a form is in. A form may be in several, or in none."""

    corpus: Corpus
    forms: Ints  # (rows,)
    sets: Ints  # (rows,)

    @cached_property
    def words(self) -> Ints:
        return self.corpus.form_word[self.forms]

    @cached_property
    def varieties(self) -> Ints:
        return self.corpus.form_variety[self.forms]

    def only(self, forms: Bools) -> "CognateSets":
        kept = forms[self.forms]
        return CognateSets(self.corpus, self.forms[kept], self.sets[kept])

    @cached_property
    def _by_concept(self) -> list[tuple[Ints, Ints]]:
        """Each concept's rows, and their sets numbered from 0."""
        concepts = self.corpus.word_concept[self.words]
        order = np.argsort(concepts, kind="stable")
        starts = np.searchsorted(concepts[order], np.arange(1, len(self.corpus.concepts)))
        return [
            (rows, np.unique(self.sets[rows], return_inverse=True)[1])
            for rows in np.split(order, starts)
        ]

    def unit_distances(self, row_unit: Ints, count: int, concept: int, out: Floats) -> None:
        """Fill `out`, in `pdist` order, with 0 where two units share a set and 1 where they do not.

        It is NaN where either has no form with a set.
        """
        rows, sets = self._by_concept[concept]
        apart = _share_no_set(row_unit[rows], sets, count)
        lacking = np.bincount(row_unit[rows], minlength=count) == 0
        apart[lacking] = apart[:, lacking] = np.nan
        out[:] = squareform(apart, checks=False)

    def word_distances(self) -> Floats:
        """For `corpus.pairs`: 0 where any forms of the two words share a set, and else 1."""
        starts, parts = self.corpus.word_starts, []
        for concept, (rows, sets) in enumerate(self._by_concept):
            first, end = starts[concept : concept + 2]
            apart = _share_no_set(self.words[rows] - first, sets, end - first)
            parts.append(squareform(apart, checks=False))
        return np.concatenate(parts)


def _share_no_set(holders: Ints, sets: Ints, count: int) -> Floats:
    """(count, count): 1 where two holders, such as varieties, have no set in common."""
    has = np.zeros((count, sets.max(initial=0) + 1), np.float32)
    has[holders, sets] = 1
    return np.asarray(has @ has.T == 0, np.float32)


def with_ties_broken(replicates: Iterable[Floats]) -> Iterator[Floats]:
    """Shares often tie. Settled alike in every replicate, a tie would look like full support."""
    random = np.random.default_rng(0)
    return (distances + _TIE_BREAK * random.random(len(distances)) for distances in replicates)
