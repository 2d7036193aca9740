"""A detection as tables: the verdicts, with the reasons for them."""

import numpy as np
import polars as pl

from loanscope.analysis.arrays import Bools, lookup
from loanscope.analysis.loans.attribution import THIRD, UNKNOWN, Origins, in_the_list, names_at
from loanscope.analysis.loans.model import Detection
from loanscope.analysis.loans.outside_sources import contacts, outside_the_list
from loanscope.analysis.loans.parameters import Parameters

LISTED, DONORS, OTHER_SIGNS = "word in the list", "word of a donor", "other signs"
_SOURCE = ("donor_family", "donor_language", "source_form", "source_segments")


def detection_tables(
    found: Detection, parameters: Parameters | None = None
) -> dict[str, pl.DataFrame]:
    """`parameters` are by default the detection's."""
    parameters = parameters or found.parameters
    origins = Origins(found, parameters)
    return {
        "etymons": _etymons(found, origins),
        "etymon_families": _etymon_families(found, origins),
        "form_predictions": _form_predictions(found, origins, parameters),
        "contacts": contacts(found.evidence.outside, found.evidence.corpus),
    }


def _etymons(found: Detection, origins: Origins) -> pl.DataFrame:
    corpus, sides = found.evidence.corpus, found.sides
    shared = np.flatnonzero(sides.word_side >= 0)
    concept = np.zeros(len(origins.third), int)
    concept[sides.etymon[sides.word_side[shared]]] = corpus.word_concept[shared]
    columns = {
        "id": np.arange(len(concept)) + 1,
        "concept_id": corpus.concepts["id"].gather(concept),
        "origin": origins.name,
        "third_language_probability": origins.third,
    }
    return pl.DataFrame(columns).with_columns(method=pl.lit("automatic"))


def _etymon_families(found: Detection, origins: Origins) -> pl.DataFrame:
    sides = found.sides
    columns = {
        "etymon_id": sides.etymon + 1,
        "family": found.evidence.corpus.families.gather(sides.family),
        "share": sides.share,
        "sounds": sides.sounds,
        "origin_probability": origins.home,
    }
    return pl.DataFrame(columns)


def _form_predictions(found: Detection, origins: Origins, parameters: Parameters) -> pl.DataFrame:
    evidence, corpus = found.evidence, found.evidence.corpus
    word, _ = corpus.uses
    etymon = lookup(found.sides.etymon, found.sides.word_side, missing=-1)[word]
    is_loan = found.uses >= parameters.cutoff
    own = {
        "probability": found.uses,
        "is_loan": is_loan,
        "etymon_id": pl.Series(etymon + 1).replace(0, None),
        "origin": names_at(origins.name, etymon),
        "link_probability": found.linked[word],
        "foreign_sounds": found.foreign_sounds,
        "borrowability": evidence.outside.contact.borrowability[word],
    }
    uses = pl.DataFrame(own).hstack(in_the_list(found, origins, parameters)[word])
    uses = uses.hstack(outside_the_list(evidence.outside, corpus, is_loan, parameters.report))
    uses = uses.with_columns(is_the_donor=_is_the_donor(found, uses))
    uses = uses.with_columns(reason=_reason(found, parameters))

    reason = pl.col("reason")
    is_listed, is_outside = reason == LISTED, reason == DONORS
    # Where one donor was named, every loan is from it, whether or not its word was found.
    is_named = pl.col("is_loan") & evidence.has_named_donor
    sources = {
        name: pl.when(is_listed | (is_named & (evidence.donor_words is not None)))
        .then(f"listed_{name}")
        .when("is_loan")
        .then(f"outside_{name}")
        for name in _SOURCE
    }
    uses = uses.select(
        *(name for name in own if name != "origin"),
        *("reason", "match_donor", "match_form", "match_chance"),
        direction=_direction(is_named),
        source_form_id=pl.when(is_listed).then("listed_form_id"),
        other_donors=pl.when(is_outside).then("other_donors"),
        **sources,
    )
    return uses[corpus.form_use].with_columns(form_id=corpus.forms["id"])


def _is_the_donor(found: Detection, uses: pl.DataFrame) -> Bools:
    """Whether the list's source is in the outside donor's own language."""
    variety, donor = uses["listed_variety"].to_numpy(), uses["outside_donor"].to_numpy()
    basic = np.pad(found.evidence.outside.contact.basic, (0, 1))  # -1 is the place of none
    return np.asarray(basic[variety, donor] >= found.parameters.contact.same_language)


def _reason(found: Detection, parameters: Parameters) -> pl.Expr:
    is_loan, evidence = pl.col("is_loan"), found.evidence
    has_listed, has_outside, has_donor = (
        pl.col(name).is_not_null()
        for name in ("listed_source_form", "outside_source_form", "outside_donor_language")
    )
    is_shared = pl.col("etymon_id").is_not_null()
    if evidence.donor_words is not None:
        has_outside = has_donor = pl.lit(False)
        is_shared &= ~is_loan
    if evidence.outside.named:
        has_listed = is_shared = pl.lit(False)
    # The list's own word is the nearer source, if enough varieties show where it is at home.
    is_preferred = ~has_donor | pl.col("is_trusted") | pl.col("is_the_donor")
    has_borrower = (is_loan & ~pl.col("is_lender")).any().over("etymon_id")
    is_weak = pl.col("match_donor").is_not_null() | (
        pl.col("link_probability") >= parameters.report.min_source_probability
    )
    return _first_that_holds(
        (is_loan & has_listed & is_preferred, LISTED),
        (is_loan & has_outside, DONORS),
        (is_loan & is_shared & ~has_donor, LISTED),
        (is_loan, OTHER_SIGNS),
        (is_shared & pl.col("is_lender") & (pl.col("origin") != UNKNOWN) & has_borrower, "lent"),
        (is_shared, "direction undecided"),
        (pl.col("is_inherited"), "inherited"),
        (is_weak, "weak match"),
        otherwise="no match",
    )


def _direction(is_named: pl.Expr) -> pl.Expr:
    reason, origin = pl.col("reason"), pl.col("origin")
    return _first_that_holds(
        (is_named | (reason == DONORS), "borrowed"),
        (reason == "lent", "lent"),
        (reason == OTHER_SIGNS, UNKNOWN),
        (origin.is_null(), "not shared"),
        (origin == THIRD, THIRD),
        ((reason == LISTED) & (origin != UNKNOWN) & ~pl.col("is_lender"), "borrowed"),
        otherwise=UNKNOWN,
    )


def _first_that_holds(*cases: tuple[pl.Expr, str], otherwise: str) -> pl.Expr:
    labels = (pl.when(holds).then(pl.lit(label)) for holds, label in cases)
    return pl.coalesce(*labels, pl.lit(otherwise))
