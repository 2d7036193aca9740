"""Fitting what the loan detector knows beforehand, without some families' labels if need be.

Each list that teaches the networks is searched without its own family's source words and
borrowability, as a new list would be.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from benchmarks.datasets import Dataset, load
from benchmarks.fit_lenders import fit_lenders
from benchmarks.loan_lists import (
    EVERYTHING,
    FAMILY,
    borrowability_without,
    donors_without,
    part_of,
    shuffled_concepts,
)
from benchmarks.networks import fit_network
from loanscope.analysis.arrays import Floats
from loanscope.analysis.cognates.detection import Cognates, detect_cognates
from loanscope.analysis.expert_labels import UNLABELLED
from loanscope.analysis.loans.outside import Fitted, Knowledge, Outside, as_rows
from loanscope.analysis.loans.signs import Signs
from loanscope.analysis.patterns.network import Network

# The weight of each kind of list. Most lists that people bring are shorter than wold's.
_WEIGHTS = {"whole": 1.2, "basic": 0.25, "middling": 0.3, "shuffled": 0.35, "iecor": 0.15}
_BASIC = pl.col("swadesh100") | pl.col("swadesh200")
# The kinds that have enough loans to teach which donor to name.
_NAMING = ("whole", "middling")
_PENALTY = 0.008


class Sample(NamedTuple):
    kind: str
    family: str
    data: Dataset
    cognates: Cognates


@cache
def samples() -> list[Sample]:
    def lists() -> Iterator[tuple[str, str, Dataset]]:
        wold = load("wold")
        for k, family in enumerate(wold.corpus.families):
            some = _BASIC | (pl.int_range(pl.len()) % 8 == k % 8)
            for kind, concepts in (("whole", EVERYTHING), ("basic", _BASIC), ("middling", some)):
                yield kind, family, part_of(wold, family == FAMILY, concepts)
            yield "shuffled", family, shuffled_concepts(part_of(wold, family == FAMILY, some))
        yield "iecor", "Indo-European", part_of(load("iecor"), EVERYTHING)

    return [Sample(*each, detect_cognates(each[2].corpus)) for each in lists()]


def outside_without(cognates: Cognates, families: tuple[str, ...], fitted: Fitted) -> Outside:
    knowledge = Knowledge(borrowability_without(families), fitted)
    return Outside(cognates, donors_without(cognates.corpus, families), knowledge=knowledge)


@cache
def fitted_without(families: tuple[str, ...] = ()) -> Fitted:
    used = [sample for sample in samples() if sample.family not in families]
    unfitted = Fitted([], {})
    found = [outside_without(each.cognates, (*families, each.family), unfitted) for each in used]
    networks, probabilities = _networks(used, [each.signs for each in found])
    lists = [
        (sample.data, outside, probability)
        for sample, outside, probability in zip(used, found, probabilities, strict=True)
        if sample.kind in _NAMING
    ]
    return Fitted(networks, fit_lenders(lists))


def _networks(used: list[Sample], signs: list[Signs]) -> tuple[list[Network], list[Floats]]:
    """One for each round, and the probabilities that they give to each sample's uses."""
    known = [each.data.labels.forms != UNLABELLED for each in used]
    uses = [each.data.corpus.form_use[kept] for each, kept in zip(used, known, strict=True)]
    labels = np.concatenate([each.data.labels.forms for each in used])[np.concatenate(known)]
    kinds = np.repeat([each.kind for each in used], list(map(len, uses))).tolist()
    sizes = Counter(kinds)
    weights = np.array([_WEIGHTS[kind] / sizes[kind] for kind in kinds])

    def fit(tables: list[Floats]) -> tuple[Network, list[Floats]]:
        rows = np.vstack([table[use] for table, use in zip(tables, uses, strict=True)])
        network = fit_network(rows, labels.astype(float), weights, _PENALTY)
        return network, [network(table) for table in tables]

    first, guesses = fit([as_rows(each.first) for each in signs])
    second, probabilities = fit(
        [as_rows(each.second(guess)) for each, guess in zip(signs, guesses, strict=True)]
    )
    return [first, second], probabilities
