"""The classification of varieties and of sites, for each measure and set of concepts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import cophenet, leaves_list
from scipy.spatial.distance import pdist, squareform

from loanscope.analysis.arrays import Bools, Floats, Ints, numbers
from loanscope.analysis.classification import groups, other_trees, scaling
from loanscope.analysis.classification.aggregation import Aggregator, ByConcept
from loanscope.analysis.classification.lexical import CognateSets, with_ties_broken
from loanscope.analysis.compiled import in_parallel
from loanscope.analysis.corpus import Corpus
from loanscope.analysis.measures.natural_pairs import Lists
from loanscope.analysis.stage import Tables, with_keys


@dataclass(frozen=True)
class ConceptSet:
    name: str
    concepts: Bools
    forms: Bools | None = None  # those that count, if not all do


@dataclass(frozen=True)
class Measure:
    name: str
    distances: Floats  # for `corpus.pairs`
    sets: CognateSets | None = None  # if it counts shared sets, and not natural pairs of words

    @classmethod
    def of_sets(cls, name: str, sets: CognateSets) -> "Measure":
        return cls(name, sets.word_distances(), sets)


def levels(corpus: Corpus, used: Ints) -> Iterator[tuple[str, pl.DataFrame, Ints]]:
    """Each level's name and units, and each variety's unit. Only the `used` varieties count."""
    varieties = corpus.varieties
    attested = varieties.filter(np.bincount(used, minlength=len(varieties)) > 0)
    yield "variety", attested, numbers(varieties["id"], attested["id"])
    # Speakers of two languages at one site are two units.
    group = pl.when(pl.col("language") != pl.col("name")).then("language").otherwise("family")
    name = pl.coalesce(pl.format("{} ({})", "site", group), "site", "name")
    agreed = [
        pl.when(pl.col(c).n_unique() == 1).then(pl.col(c).first())
        for c in ("family", "language", "analysis_group")
    ]
    sites = attested.group_by(id=name).agg(agreed).sort("id").with_columns(name="id")
    if attested["site"].count() and len(sites) < len(attested):
        yield "site", sites, numbers(varieties.select(name).to_series(), sites["id"])


def classify(
    corpus: Corpus,
    forms: Ints,
    measures: list[Measure],
    concept_sets: list[ConceptSet],
    clusters: int | None = None,
) -> Iterator[Tables]:
    """`forms` are those that these measures can compare."""
    word, variety = corpus.form_word[forms], corpus.form_variety[forms]
    for level, units, unit in levels(corpus, variety):
        for chosen in concept_sets if len(units) > 1 else ():
            counted = slice(None) if chosen.forms is None else chosen.forms[forms]
            lists = Lists(corpus, word[counted], unit[variety[counted]], len(units))
            concepts = np.flatnonzero(chosen.concepts & (lists.attested.sum(axis=1) > 1))
            if len(concepts):
                job = _Classification(level, chosen, units, unit, lists, concepts, clusters)
                for parts in in_parallel(job.tables, measures):
                    yield from parts


class _Classification:
    def __init__(
        self,
        level: str,
        chosen: ConceptSet,
        units: pl.DataFrame,
        variety_unit: Ints,
        lists: Lists,
        concepts: Ints,
        clusters: int | None,
    ) -> None:
        self._level, self._chosen, self._clusters = level, chosen, clusters
        self._units, self._variety_unit = units, variety_unit
        self._lists, self._concepts = lists, concepts
        self._aggregator = Aggregator(lists.attested, concepts)

    def _by_concept(self, measure: Measure) -> ByConcept:
        if measure.sets is None:
            return partial(self._lists.distances, measure.distances)
        counted = self._chosen.forms
        sets = measure.sets if counted is None else measure.sets.only(counted)
        return partial(sets.unit_distances, self._variety_unit[sets.varieties], len(self._units))

    def tables(self, measure: Measure) -> list[Tables]:
        units, aggregate = self._units, self._aggregator(self._by_concept(measure))
        replicates = aggregate.replicates
        if measure.sets is not None:
            replicates = with_ties_broken(replicates)
        # Only a small classification can hold all its replicates, to use them again.
        is_reused = other_trees.have_support(measure.name, self._chosen.name, len(units))
        kept = list(replicates) if is_reused else []
        apart, complete = aggregate.distances, scaling.filled(aggregate.distances).clip(min=0)
        tree, points, square = (
            scaling.upgma(complete),
            scaling.classical_mds(complete),
            squareform(complete),
        )
        clusters = (
            groups.cut(tree, self._clusters)
            if self._clusters
            else groups.choose_clusters(tree, square)
        )
        summary = {
            "units": len(units),
            "concepts": len(self._concepts),
            "missing_pairs": int(np.isnan(apart).sum()),
            "clusters": int(clusters.max()),
        }
        figures = {
            "alpha": aggregate.alpha,
            "fit_2d": scaling.correlation(apart, pdist(points[:, :2])),
            "fit_3d": scaling.correlation(apart, pdist(points)),
            "cophenetic": scaling.correlation(apart, cophenet(tree)),
        }
        positions = units.select(unit="id", name="name").with_columns(
            leaf=np.arange(len(units)),
            leaf_order=np.argsort(leaves_list(tree)),
            cluster=clusters,
            **dict(zip("xyz", points.T, strict=True)),
        )
        nodes = {
            "node": np.arange(len(tree)) + len(units),
            "left_child": tree[:, 0].astype(int),
            "right_child": tree[:, 1].astype(int),
            "height": tree[:, 2],
            "size": tree[:, 3].astype(int),
            "support": scaling.support(tree, kept or replicates),
        }
        own = {
            f"{self._level}_distances": self._distance_table(apart),
            "classifications": pl.DataFrame(
                [summary | figures], schema_overrides=dict.fromkeys(figures, pl.Float64)
            ),
            "positions": positions,
            "tree_nodes": pl.DataFrame(nodes),
            "other_tree_nodes": other_trees.other_tree_nodes(complete, kept),
            "cluster_words": groups.distinguishing_words(
                self._lists, measure.distances, self._concepts, clusters
            ),
        }
        compared = [
            groups.compare_groups(units, c, tree, square) for c in groups.declared_groupings(units)
        ]
        key = {"measure": measure.name, "concept_set": self._chosen.name, "level": self._level}
        return [with_keys(part, **key) for part in (own, *compared)]

    def _distance_table(self, apart: Floats) -> pl.DataFrame:
        a, b = (self._units["id"].gather(side) for side in self._aggregator.pairs)
        table = {f"{self._level}_a": a, f"{self._level}_b": b, "distance": apart}
        return pl.DataFrame(table | {"shared_concepts": self._aggregator.shared}).fill_nan(None)
