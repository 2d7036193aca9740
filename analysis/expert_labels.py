"""What the experts say of each pair and each form: 1 for a loan, 0 for none, or UNLABELLED.

Also their cognate sets.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from loanscope.analysis.arrays import Bools, Ints, numbers
from loanscope.analysis.corpus import Corpus

UNLABELLED = -1


@dataclass(frozen=True)
class Labels:
    pairs: Ints  # for `corpus.cross`
    forms: Ints  # for `corpus.forms`
    # (memberships, 2): a form and a cognate set that it is in. It may be in several, or in none.
    cognates: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    # (marks, 2): a pair of `corpus.cross` that a reviewer marked, and the mark.
    marks: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    loans_from_anywhere: pl.Series | None = None  # (forms,): as given, whatever donor was named

    @cached_property
    def marked_pairs(self) -> Ints:
        """`pairs` as the marks overrule them. These only score: marks are no random sample."""
        pairs = self.pairs.copy()
        pairs[self.marks[:, 0]] = self.marks[:, 1]
        return pairs

    def say_anything(self) -> bool:
        """Whether the source has any label on loans."""
        return bool((self.pairs != UNLABELLED).any() or (self.forms != UNLABELLED).any())

    def only(self, corpus: Corpus, concepts: Bools) -> "Labels":
        """The labels of some concepts, and none of the others."""
        shown = concepts[corpus.word_concept]
        return Labels(
            np.where(shown[corpus.cross.a], self.pairs, UNLABELLED),
            np.where(shown[corpus.form_word], self.forms, UNLABELLED),
            self.cognates[shown[corpus.form_word[self.cognates[:, 0]]]],
        )


def read_labels(
    corpus: Corpus, tables: Mapping[str, pl.DataFrame], donors: Bools | str | None = None
) -> Labels:
    """With `donors`, a mask of varieties or the name of a donor from outside the list, a form
    counts as a loan only if it is from those.
    """
    return Labels(
        _pair_labels(corpus, tables),
        _form_labels(corpus, tables["forms"], donors),
        _memberships(corpus, tables["cognates"]),
        _marks(corpus, tables["pair_labels"]),
        tables["forms"]["loan"],
    )


def _marks(corpus: Corpus, marked: pl.DataFrame) -> Ints:
    marks = np.full(len(corpus.cross), UNLABELLED)
    for verdict in (False, True) if len(marked) else ():
        rows = marked.filter(is_loan=verdict)
        a, b = (numbers(rows[side], corpus.forms["id"]) for side in ("form_a", "form_b"))
        marks[_among(corpus, corpus.form_word[a], corpus.form_word[b])] = verdict
    pairs = np.flatnonzero(marks != UNLABELLED)
    return np.column_stack([pairs, marks[pairs]])


def _memberships(corpus: Corpus, cognates: pl.DataFrame) -> Ints:
    sets = cognates["cognate_set"]
    forms = numbers(cognates["form_id"], corpus.forms["id"])
    return np.column_stack([forms, numbers(sets, sets.unique().sort())]).astype(np.int64)


def _form_labels(corpus: Corpus, forms: pl.DataFrame, donors: Bools | str | None) -> Ints:
    loan = pl.col("loan")
    if isinstance(donors, str):
        loan = _only_from(pl.Series([donors]), forms)
    elif donors is not None:
        names = corpus.varieties.filter(donors).select("id", "name", "language", "family")
        loan = _only_from(names.unpivot()["value"], forms)
        loan = pl.when(pl.Series(~donors[corpus.form_variety])).then(loan)
    return forms.select(loan.cast(pl.Int8).fill_null(UNLABELLED)).to_series().to_numpy()


def _only_from(names: pl.Series, forms: pl.DataFrame) -> pl.Expr:
    """Whether a form is a loan from one of these; from anywhere, if no label names them."""
    is_named = forms["origin"].str.to_lowercase().is_in(names.str.to_lowercase().implode())
    return pl.col("loan") & is_named.fill_null(False) if is_named.any() else pl.col("loan")


def _pair_labels(corpus: Corpus, tables: Mapping[str, pl.DataFrame]) -> Ints:
    """Two words are a loan pair when any of their forms share a set that crosses families.

    Xenolog sets and source forms say so outright. Failing those, cognate sets do, unless none
    crosses families: then they were coded family by family, and say nothing about loans.
    Where loans are sought between the branches of a family, such sets do not label its own pairs,
    whose words may well be inherited.
    """
    borrowings, cognates = tables["borrowings"], tables["cognates"]

    def words(form_ids: pl.Series) -> Ints:
        return corpus.form_word[numbers(form_ids, corpus.forms["id"])]

    def sharing(rows: pl.DataFrame, column: str) -> Bools:
        rows = rows.drop_nulls(column)
        members = rows.select(column, word=words(rows["form_id"])).unique()
        members = members.with_columns(concept=corpus.word_concept[members["word"].to_numpy()])
        pairs = members.join(members, on=[column, "concept"])
        return _among(corpus, pairs["word"].to_numpy(), pairs["word_right"].to_numpy())

    apart = _of_two_families(corpus)
    xenologs, sourced = (
        sharing(borrowings, "xenolog_set"),
        _of_one_source(corpus, borrowings, words),
    )
    linked = xenologs | sourced
    judged = np.zeros(len(corpus.words), bool)
    judged[words(cognates["form_id"])] = True
    a, b = corpus.cross.a, corpus.cross.b
    if linked.any():
        # Only loans are listed. A word was looked at if it has any verdict, or if none has.
        judged[corpus.form_word[tables["forms"]["loan"].is_not_null().to_numpy()]] = True
        known = linked | judged[a] | judged[b] | ~judged.any()
        if (xenologs & apart).any():
            known &= apart | sourced
    else:
        linked = sharing(cognates, "cognate_set") & apart
        known = judged[a] & judged[b] & apart & linked.any()
    return np.where(known, linked, UNLABELLED).astype(np.int8)


def _of_two_families(corpus: Corpus) -> Bools:
    """Which pairs of `corpus.cross` are known to cross real families, and not just groups."""
    families = corpus.varieties["family"]
    variety_family = numbers(families, families.drop_nulls().unique().sort())
    form_family = variety_family[corpus.form_variety]
    word_family = np.full(len(corpus.words), -1)
    word_family[corpus.form_word] = form_family
    # A group that is wider than a family may have one word in several.
    word_family[corpus.form_word[word_family[corpus.form_word] != form_family]] = -1
    a, b = word_family[corpus.cross.a], word_family[corpus.cross.b]
    return np.asarray((a != b) & (a >= 0) & (b >= 0))


def _of_one_source(
    corpus: Corpus, borrowings: pl.DataFrame, words: Callable[[pl.Series], Ints]
) -> Bools:
    """A loan is linked to its source, and so to that source's other loans."""
    rows = borrowings.drop_nulls("source_form_id")
    links = np.ones(len(rows)), (words(rows["form_id"]), words(rows["source_form_id"]))
    _, etymon = connected_components(coo_array(links, shape=(len(corpus.words),) * 2))
    return np.asarray(etymon[corpus.cross.a] == etymon[corpus.cross.b])


def _among(corpus: Corpus, a: Ints, b: Ints) -> Bools:
    """Which cross-family pairs are in a list of pairs, either way round."""
    size = np.int64(len(corpus.words))
    listed = np.minimum(a, b) * size + np.maximum(a, b)
    return np.isin(corpus.cross.a * size + corpus.cross.b, listed)
