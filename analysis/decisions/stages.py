"""The stage in which the linguist has the last word, and the one that counts her sets' sounds."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from loanscope.analysis.arrays import Bools, Floats, Ints
from loanscope.analysis.cognates.alignment import Alignments, align_sets
from loanscope.analysis.cognates.detection import Cognates
from loanscope.analysis.cognates.stored_correspondences import correspondence_table
from loanscope.analysis.corpus import Corpus
from loanscope.analysis.decisions.from_marks import decisions_from
from loanscope.analysis.decisions.learning import corrected
from loanscope.analysis.decisions.queue import review_queue
from loanscope.analysis.decisions.resolution import resolve, result_sets
from loanscope.analysis.decisions.verdicts import predicted_forms, verdicts
from loanscope.analysis.loans.report import detection_tables
from loanscope.analysis.loans.stages import Loans
from loanscope.analysis.plan import Plan
from loanscope.analysis.stage import Output, stage


@dataclass(frozen=True)
class Verdicts:
    """All are in the order of the forms."""

    forms: pl.DataFrame
    predicted: pl.DataFrame
    decisions: pl.DataFrame  # the table, which has only the decided forms
    from_marks: pl.DataFrame  # those of them that this build made of marked pairs

    @property
    def is_loan(self) -> Bools:
        return self.forms["is_loan"].to_numpy()

    @property
    def sets(self) -> Ints:
        return self.forms["cognate_set"].to_numpy()


@stage(
    "Following the decisions",
    tables=["form_predictions", "decisions", "review_queue"],
    gives="verdicts",
)
def follow_decisions(
    corpus: Corpus, cognates: Cognates, detection: Loans, plan: Plan
) -> Output[Verdicts]:
    predictions = detection.predictions
    predicted = predicted_forms(cognates, predictions)
    from_marks = decisions_from(plan.decided, predicted)
    forms = plan.decided.forms.update(from_marks, on="form_id", how="full")
    forms = forms.with_columns(pl.when("is_loan").then("donor"))
    if plan.train and forms["is_loan"].count():
        predictions = _taught(detection, corrected(predicted, forms))
        predicted = predicted_forms(cognates, predictions)
    decisions = resolve(replace(plan.decided, forms=forms), predicted)
    yield {
        "form_predictions": predictions,
        "decisions": decisions,
        "review_queue": review_queue(predicted),
    }
    sets = result_sets(predicted, decisions)["cognate_set"]
    return Verdicts(
        verdicts(corpus, predictions, decisions, sets), predicted, decisions, from_marks
    )


def _taught(detection: Loans, probability: Floats) -> pl.DataFrame:
    """The predictions for these probabilities, each with the reason and the source that fit it."""
    found, before = copy(detection.found), detection.predictions["probability"]
    use = found.evidence.corpus.form_use
    found.uses = np.bincount(use, probability) / np.bincount(use)
    predictions = detection_tables(found)["form_predictions"]
    has_moved = (pl.col("probability") - before).abs() > 1e-9
    return predictions.with_columns(untaught_probability=pl.when(has_moved).then(before))


@stage("Counting the correspondences", tables=["sound_correspondences"])
def find_correspondences(
    corpus: Corpus, alignments: Alignments, verdicts: Verdicts
) -> Output[None]:
    if verdicts.decisions["set_name"].count():
        # She may have put one word in two sets, and then it is two words.
        both = np.column_stack([corpus.form_word, verdicts.sets])
        words, form_word = np.unique(both, axis=0, return_inverse=True)
        forms = corpus.forms.with_columns(word_id=form_word)
        corpus = replace(corpus, words=corpus.words[words[:, 0]], forms=forms)
        alignments = align_sets(corpus.lexicon, np.unique(words[:, 1], return_inverse=True)[1])
    yield {"sound_correspondences": correspondence_table(corpus, alignments)}
