"""What several pages show of a form's verdict and its cognate set."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

Form = dict[str, Any]
# What `verdict_of` in loanscope-parts.html shows, besides the probability.
_VERDICT = (
    *("is_loan", "direction", "donor_family", "donor_language", "other_donors", "reason"),
    *("decided_by", "donor_decided_by"),
)
SHOWN = ", ".join(f"v.{column}" for column in ("form_id", "probability", *_VERDICT))


def by_verdict(forms: Iterable[Any], *others: str) -> list[list[Any]]:
    """Each word's forms, apart where they differ: a word may be a loan in only some varieties."""
    alike = defaultdict(list)
    for form in forms:
        alike[tuple(form[column] for column in ("word_id", *_VERDICT, *others))].append(form)
    return list(alike.values())


def realigned(rows: Iterable[sqlite3.Row]) -> list[Form]:
    """The stored alignments are of the automatic sets. Hers are aligned afresh."""
    forms = list(map(dict, rows))
    changed = {form["cognate_set"] for form in forms if form["set_decided_by"] == "linguist"}
    if hers := [form for form in forms if form["cognate_set"] in changed]:
        # Imported here, so that the site starts without waiting for the analyses.
        from loanscope.analysis.cognates.alignment import aligned_texts

        texts = aligned_texts([form["segments"] for form in hers], [f["cognate_set"] for f in hers])
        for form, text in zip(hers, texts, strict=True):
            form["alignment"] = text
    return forms
