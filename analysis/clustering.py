"""Each concept's words in groups, and each group in one multiple alignment."""

import numpy as np
import polars as pl
from scipy.cluster.hierarchy import fcluster, linkage

from loanscope.analysis.aligners import GAP, Aligner
from loanscope.analysis.corpus import Corpus, best_of
from loanscope.analysis.lexicon import Floats, Ints

SCA_COGNATE_DISTANCE = 0.45  # List, Greenhill and Gray (2017)


def cluster_words(corpus: Corpus, distances: Floats, threshold: float) -> Ints:
    """A group number for each word, by average linkage on the distances of `corpus.pairs`."""
    first = np.arange(len(corpus.words))
    for concept, start in enumerate(corpus.word_starts[:-1]):
        apart = distances[corpus.pair_starts[concept] : corpus.pair_starts[concept + 1]]
        if len(apart) and apart.min() <= threshold:
            groups = fcluster(linkage(apart.clip(min=0), "average"), threshold, "distance")
            _, earliest, member = np.unique(groups, return_index=True, return_inverse=True)
            first[start : start + len(groups)] = start + earliest[member]
    return np.unique(first, return_inverse=True)[1]


def align_groups(corpus: Corpus, aligner: Aligner, groups: Ints) -> pl.DataFrame:
    """Align each word with its group's commonest word, and merge the alignments on that."""
    words, gap = np.arange(len(groups)), len(aligner.lexicon.symbols)
    centres = best_of(groups, corpus.word_uses, groups.max() + 1)
    columns = aligner.columns(centres[groups], words)
    # A column's place is the centre's segments so far, and its rank among insertions there.
    cells = pl.DataFrame({"word": columns.pair, "sound": columns.b, "own": columns.a != gap})
    cells = cells.with_columns(
        group=groups[columns.pair], slot=pl.col("own").cum_sum().over("word")
    )
    cells = cells.with_columns(rank=(~pl.col("own")).cum_sum().over("word", "slot"))
    places = cells.select("group", "slot", "rank").unique()
    symbols = pl.Series([*aligner.lexicon.symbols, GAP])
    table = (
        pl.DataFrame({"word": words, "group": groups})
        .join(places, on="group")
        .join(cells, on=["word", "slot", "rank"], how="left")
        .sort("word", "slot", "rank")
    )
    table = table.with_columns(sound=symbols.gather(table["sound"].fill_null(gap)))
    return table.group_by(word_id="word", maintain_order=True).agg(
        word_group=pl.col("group").first(), alignment=pl.col("sound").str.join(" ")
    )
