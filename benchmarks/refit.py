"""Regenerate the shipped detector weights and PMI costs: python -m benchmarks.refit"""

import json

from benchmarks.datasets import LABELLED, load
from benchmarks.fit_loans import fitted_without
from benchmarks.held_out import weights_without
from benchmarks.loan_lists import borrowability_without
from loanscope.analysis.loans import borrowability, outside, weights
from loanscope.analysis.measures import pmi
from loanscope.analysis.measures.catalogue import segment_costs

_ABOUT = {"command": "python -m benchmarks.refit"}


def main() -> None:
    borrowability_without(()).write_csv(borrowability.SHIPPED, separator="\t")
    known = fitted_without(())
    rounds = [network.to_json() for network in known.networks]
    networks = {
        **_ABOUT,
        "fitted_to": ["wold", "iecor"],
        "lenders": known.lenders,
        "rounds": rounds,
    }
    outside.SHIPPED.write_text(json.dumps(networks) + "\n", "utf-8")
    fitted = {**_ABOUT, "fitted_to": LABELLED, **weights_without(None, ())}
    weights.SHIPPED.write_text(json.dumps(fitted, indent=2) + "\n", "utf-8")
    survey = load("survey").corpus
    segment_costs(pmi.learn_pmi(survey.lexicon, survey.pairs)).write_csv(
        pmi.SHIPPED, separator="\t"
    )
    print(f"Wrote {weights.SHIPPED.resolve().parent} and {pmi.SHIPPED.resolve()}")


if __name__ == "__main__":
    main()
