"""The loan detector, with nothing fitted to or looked up in the labels that will score it.

sabor's languages are in wold, so whatever leaves out the one leaves out the other.
"""

from functools import cache

import polars as pl

from benchmarks.datasets import LABELLED, Dataset, load
from benchmarks.fit_cognates import fit
from benchmarks.fit_loans import fitted_without, outside_without
from benchmarks.loan_lists import EVERYTHING, FAMILY, part_of
from loanscope.analysis.cognates.detection import Cognates, detect_cognates
from loanscope.analysis.loans.evidence import Evidence
from loanscope.analysis.loans.model import Detection
from loanscope.analysis.loans.outside import Fitted, Outside, shipped_knowledge
from loanscope.analysis.loans.parameters import DEFAULT, Parameters
from loanscope.analysis.loans.training import TrainingSet, train
from loanscope.analysis.loans.weights import UNTRAINED, Weights
from loanscope.analysis.patterns.network import Network

Families = tuple[str, ...]


def families_of(name: str) -> Families:
    """The families whose labels in wold must stay unseen when this dataset is scored."""
    if name == "sabor":
        return tuple(sorted(set(load(name).corpus.families) - {"Indo-European"}))
    return ("Indo-European",) if name == "iecor" else ()


@cache
def cognate_networks(name: str) -> list[Network] | None:
    """The shipped ones, unless they were fitted to this dataset's cognate sets."""
    return fit((name,)) if name in ("survey", "iecor", "dravlex") else None


@cache
def cognates_of(name: str) -> Cognates:
    return detect_cognates(load(name).corpus, cognate_networks(name))


@cache
def _outside(name: str, unseen: Families) -> Outside:
    return outside_without(cognates_of(name), unseen, fitted_for(unseen))


def fitted_for(unseen: Families) -> Fitted:
    """What is shipped was fitted to wold and iecor alone."""
    return fitted_without(unseen) if unseen else shipped_knowledge().fitted


@cache
def evidence_of(name: str, unseen: Families, parameters: Parameters = DEFAULT) -> Evidence:
    donors = load(name).donors
    # With a donor of the list named, nothing outside the list enters a verdict.
    outside = _outside(name, unseen) if donors is None else None
    return Evidence(cognates_of(name), donors, parameters, outside=outside)


@cache
def weights_without(
    name: str | None, unseen: Families = (), parameters: Parameters = DEFAULT
) -> Weights:
    """Fitted to the other datasets, with networks that never saw wold's `unseen` families."""
    left_out = {"wold": "sabor"}.get(name or "", name)
    used = [source for source in LABELLED if source != left_out]
    sets = [TrainingSet(evidence_of(each, unseen, parameters), load(each).labels) for each in used]
    return train(sets, UNTRAINED)


@cache
def detection(name: str, parameters: Parameters = DEFAULT) -> Detection:
    """Of one of the `LABELLED`, as its paper set the task."""
    return Detection(evidence_of(name, (), parameters), weights_without(name, (), parameters))


def detect_in(data: Dataset, name: str, unseen: Families, hidden: Families) -> Detection:
    """In a part of the dataset `name`. Nothing is fitted to the `unseen` families of wold, and
    nothing is looked up in the `hidden` ones.
    """
    cognates = detect_cognates(data.corpus, cognate_networks(name))
    outside = outside_without(cognates, hidden, fitted_for(unseen))
    return Detection(Evidence(cognates, outside=outside), weights_without(name, unseen))


def cases() -> dict[str, tuple[str, Dataset]]:
    """Lists as people bring them, each with the dataset that it is from."""
    survey, sabor = load("survey"), load("sabor")
    is_kept = (FAMILY != "Turkic") | (pl.col("name") == "U-Soy Mahalla 1")
    return {
        "sabor without Spanish": ("sabor", part_of(sabor, FAMILY != "Indo-European")),
        "sabor with Spanish": ("sabor", part_of(sabor, EVERYTHING)),
        "The survey": ("survey", survey),
        "The survey's Turkic alone": ("survey", part_of(survey, FAMILY == "Turkic")),
        "The survey's Indo-Iranian alone": ("survey", part_of(survey, FAMILY != "Turkic")),
        "The survey, Turkic thinned to one": ("survey", part_of(survey, is_kept)),
        "iecor": ("iecor", part_of(load("iecor"), EVERYTHING)),
        "dravlex": ("dravlex", load("dravlex")),
    }
