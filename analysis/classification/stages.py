"""The stage that classifies the varieties, by each measure and set of concepts."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain

import numpy as np
import polars as pl

from loanscope.analysis.classification.classify import ConceptSet, Measure, classify
from loanscope.analysis.classification.lexical import CognateSets
from loanscope.analysis.corpus import Corpus
from loanscope.analysis.decisions.stages import Verdicts
from loanscope.analysis.expert_labels import Labels
from loanscope.analysis.measures.stages import Measured
from loanscope.analysis.plan import Plan
from loanscope.analysis.stage import Output, Tables, stage


@stage(
    "Classifying varieties",
    tables=[
        "concept_sets",
        "variety_distances",
        "site_distances",
        "classifications",
        "positions",
        "tree_nodes",
        "other_tree_nodes",
        "group_agreement",
        "strays",
        "cluster_words",
        "geography_fits",
    ],
    gives="trees",
)
def classify_varieties(
    corpus: Corpus,
    labels: Labels,
    plan: Plan,
    measured: Measured,
    verdicts: Verdicts,
    fit_to_geography: Callable[[Tables], Tables] | None,
) -> Output[Tables]:
    """Gives the UPGMA trees, as the tables `positions` and `tree_nodes`, if there are any."""
    concept_sets = _concept_sets(corpus, plan, verdicts)
    for chosen in concept_sets:
        members = corpus.concepts.filter(chosen.concepts)
        yield {"concept_sets": members.select(concept_set=pl.lit(chosen.name), concept_id="id")}
    forms = np.arange(len(corpus.forms))
    ours = CognateSets(corpus, forms, verdicts.sets)
    measures = [Measure(name, distances) for name, distances in measured.distances.items()]
    measures.append(Measure.of_sets("cognates", ours))
    classified = classify(corpus, forms, measures, concept_sets, plan.clusters)
    if len(labels.cognates):
        experts = CognateSets(corpus, *labels.cognates.T)
        measure = Measure.of_sets("expert_cognates", experts)
        by_experts = classify(corpus, experts.forms, [measure], concept_sets, plan.clusters)
        classified = chain(classified, by_experts)
    trees = defaultdict(list)
    for tables in classified:
        yield tables
        if fit_to_geography:
            yield fit_to_geography(tables)
        for name in tables.keys() & {"positions", "tree_nodes"}:
            trees[name].append(tables[name])
    return {name: pl.concat(parts, how="vertical_relaxed") for name, parts in trees.items()}


def _concept_sets(corpus: Corpus, plan: Plan, verdicts: Verdicts) -> list[ConceptSet]:
    concepts, everything = corpus.concepts, np.ones(len(corpus.concepts), bool)
    sets = [ConceptSet("all", everything)]
    for name in ("swadesh100", "swadesh200"):
        sets.append(ConceptSet(name, concepts[name].fill_null(False).to_numpy()))
    for name, ids in plan.concept_lists.items():
        sets.append(ConceptSet(name, concepts["id"].is_in(ids).to_numpy()))
    if corpus.spans_families() or verdicts.is_loan.any():
        sets.append(ConceptSet("all_without_loans", everything, ~verdicts.is_loan))
    return [chosen for chosen in sets if chosen.concepts.any()]
