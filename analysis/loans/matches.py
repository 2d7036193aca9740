"""Each word's best match among each outside donor's words for its concept.

A cell is one donor's words for one concept. No label and no weight enters here.
"""

import numpy as np
import polars as pl

from loanscope.analysis.arrays import Floats, Ints, numbers, ranges
from loanscope.analysis.compiled import chunks
from loanscope.analysis.corpus import Corpus, Pairs
from loanscope.analysis.donors import Donors
from loanscope.analysis.lexicon import Lexicon
from loanscope.analysis.loans.chance import by_length, concept_marks, neighbour
from loanscope.analysis.loans.parameters import Parameters
from loanscope.analysis.loans.similarity import Similarity, Vocabulary

_PAIRS_AT_ONCE = 500_000
# Beyond this quantile the null scores are too few to count, and their tail is drawn on.
_TAIL = 0.002
# A family's and a donor's own null scores are mixed with so many of the whole list's.
_WORDLIST_PAIRS = 100
_LEAST_CHANCE = 1e-9


class Matches:
    names: list[str]  # (donors,)
    families: list[str | None]  # (donors,)
    words: pl.DataFrame  # the donors' words for the wordlist's concepts, once for each `reading`
    source: Ints  # (words, donors): the best match's row in `words`, or -1 if the donor has none
    chance: Floats  # (words, donors): how often a word of another meaning matches as well

    def __init__(self, corpus: Corpus, donors: Donors, parameters: Parameters) -> None:
        self._corpus, self._parameters = corpus, parameters
        rows = donors.words.with_columns(
            concept=numbers(donors.words["concept_id"], corpus.concepts["id"])
        )
        self.words = _readings(rows.filter(pl.col("concept") >= 0))
        listed = self.words.group_by("donor").agg(pl.col("family").min()).sort("donor")
        self.names, self.families = listed["donor"].to_list(), listed["family"].to_list()
        self.word_donor = numbers(self.words["donor"], listed["donor"])
        self.word_concept = self.words["concept"].to_numpy()
        self.lexicon = Lexicon.of(sounds.split(" ") for sounds in self.words["reading"])
        self.source = np.full((len(corpus.words), len(self.names)), -1, np.int32)
        self.chance = np.ones(self.source.shape, np.float32)
        if self.names:
            self._match()

    def _match(self) -> None:
        corpus = self._corpus
        key = self.word_concept * len(self.names) + self.word_donor
        first = np.flatnonzero(np.diff(key, prepend=-1))  # (cells,)
        self._starts = np.append(first, len(key))
        self._sizes, cell_donor = np.diff(self._starts), self.word_donor[first]
        self._share = np.repeat(1 / self._sizes, self._sizes)  # (donors' words,)
        # Each word with each cell of its concept.
        concept_starts = np.searchsorted(self.word_concept[first], range(len(corpus.concepts) + 1))
        counts = np.diff(concept_starts)[corpus.word_concept]
        word = np.repeat(np.arange(len(corpus.words)), counts)
        cell = ranges(concept_starts[corpus.word_concept], counts)
        if not len(word):
            return

        self._similarity = Similarity(self._vocabulary(), self._pairs(word, cell), self._parameters)
        scores, best = self._best(word, cell)
        # A single family's ways are those of the whole list.
        if len(corpus.families) > 1:
            self._similarity.adapt(Pairs(word, best + len(corpus.words)), scores)
            scores, best = self._best(word, cell)
        null_word, null_cell = self._null(word, cell, cell_donor)
        null, _ = self._best(null_word, null_cell)

        def group(word: Ints, cell: Ints) -> Ints:
            return np.asarray((corpus.word_family[word] + 1) * len(self.names) + cell_donor[cell])

        groups = (len(corpus.families) + 1) * len(self.names)
        chance = _chance(scores, group(word, cell), null, group(null_word, null_cell), groups)
        self.source[word, cell_donor[cell]] = best
        self.chance[word, cell_donor[cell]] = chance

    def _vocabulary(self) -> Vocabulary:
        """The wordlist's words, and after them the donors'."""
        own = Vocabulary.of(self._corpus)
        return Vocabulary(
            _joined(own.lexicon, self.lexicon),
            np.concatenate([own.concept, self.word_concept]),
            np.concatenate([own.group, own.group.max() + 1 + self.word_donor]),
            np.concatenate([own.weight, self._share]),
        )

    def _pairs(self, word: Ints, cell: Ints) -> Pairs:
        others = ranges(self._starts[cell], self._sizes[cell]) + len(self._corpus.words)
        return Pairs(np.repeat(word, self._sizes[cell]).astype(np.int32), others.astype(np.int32))

    def _best(self, word: Ints, cell: Ints) -> tuple[Floats, Ints]:
        """The best score of word[k] in cell[k], and the donor's word that gives it."""
        scores, best = np.zeros(len(word)), np.zeros(len(word), int)
        for part in chunks(len(word), _PAIRS_AT_ONCE):
            pairs, sizes = self._pairs(word[part], cell[part]), self._sizes[cell[part]]
            each, starts = self._similarity(pairs).round(6), np.cumsum(sizes) - sizes
            scores[part] = np.maximum.reduceat(each, starts)
            is_best = each == np.repeat(scores[part], sizes)
            best[part] = np.maximum.reduceat(pairs.b * is_best, starts) - len(self._corpus.words)
        return scores, best

    def _null(self, word: Ints, cell: Ints, cell_donor: Ints) -> tuple[Ints, Ints]:
        """Each word with the donor's cell for another concept, of like size and length."""
        contact = self._parameters.contact
        kind = cell_donor * (self._sizes.max() + 1) + self._sizes
        marks = concept_marks(self._corpus)[self.word_concept[self._starts[:-1]]]
        cells_of = self.lexicon, self._share, self._starts
        order = by_length(*cells_of, kind, marks, self._parameters.chance)
        rank = np.argsort(order)[cell]
        fingerprint = np.add.reduceat(self.lexicon.fingerprints(), self._starts[:-1])
        words, cells = [], []
        for turn in range(int(np.clip(contact.wanted_pairs // len(word), 1, contact.max_rounds))):
            substitute = order[neighbour(rank, turn).clip(0, len(order) - 1)]
            # A donor may have one word for two concepts.
            usable = fingerprint[substitute] != fingerprint[cell]
            usable &= cell_donor[substitute] == cell_donor[cell]
            words.append(word[usable])
            cells.append(substitute[usable])
        return np.concatenate(words), np.concatenate(cells)


def _readings(words: pl.DataFrame) -> pl.DataFrame:
    """A word may be borrowed as it is said, or as it is spelt."""
    both = pl.concat(
        words.with_columns(reading=column, is_spelt=column == "spelling")
        for column in ("segments", "spelling")
    )
    key = ["concept", "donor", "reading"]
    both = both.drop_nulls("reading").sort(*key, "is_spelt", "form", "segments")
    return both.unique(key, keep="first", maintain_order=True)


def _joined(first: Lexicon, second: Lexicon) -> Lexicon:
    symbols = sorted({*first.symbols, *second.symbols})
    codes = [np.searchsorted(symbols, each.symbols)[each.codes] for each in (first, second)]
    starts = np.append(first.starts[:-1], first.starts[-1] + second.starts)
    return Lexicon(symbols, np.concatenate(codes).astype(np.uint32), starts)


def _chance(scores: Floats, group: Ints, null: Floats, null_group: Ints, groups: int) -> Floats:
    """The share of null scores that are as high, once each group's are on one scale."""
    if len(null) < 2 or null.min() == null.max():
        return np.ones(len(scores))

    def mean_by_group(values: Floats) -> Floats:
        total = np.bincount(null_group, values, groups) + _WORDLIST_PAIRS * values.mean()
        return np.asarray(total / (np.bincount(null_group, minlength=groups) + _WORDLIST_PAIRS))

    mean = mean_by_group(null)
    sd = np.sqrt(mean_by_group((null - mean[null_group]) ** 2))
    standard = ((scores - mean[group]) / sd[group]).round(6)
    null = np.sort(((null - mean[null_group]) / sd[null_group]).round(6))
    counted = (len(null) - np.searchsorted(null, standard) + 1) / (len(null) + 1)
    tail = max(_TAIL, min(0.5, 20 / len(null)))
    edge = np.quantile(null, 1 - tail)
    # Some null pairs are true loans of a like meaning, and a median is not misled by those.
    scale = max(float(np.median(null[null >= edge] - edge)) / np.log(2), 0.2)
    drawn_on = tail * np.exp(-(standard - edge).clip(min=0) / scale)
    return np.where(standard > edge, drawn_on, counted).clip(min=_LEAST_CHANCE)
