"""Which form each row of her file is about, and what it says of it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import polars as pl

from loanscope.analysis.decisions.decided import DECIDED, SetName
from loanscope.etl.cleaning import values
from loanscope.etl.readers.grid import name_of
from loanscope.project.decisions.history import History
from loanscope.project.decisions.keys import Key, are_alike, fingerprint
from loanscope.project.decisions.listing import Form, Listing
from loanscope.project.decisions.table import Change, Decision


class Trouble(NamedTuple):
    decision: Decision
    why: str
    is_attached: bool = False


class Attachment:
    """A later row overrules an earlier one, and a row that fits as written a followed one."""

    rows: dict[str, list[Decision]]  # by form, the one that counts most last
    forms: pl.DataFrame  # as `Decided.forms`
    followed: list[tuple[Decision, Key]]  # the rows whose form is now written otherwise
    troubles: list[Trouble]  # the rows that need her attention

    def __init__(self, decisions: list[Decision], listing: Listing, history: History) -> None:
        self.decisions, self.listing, self._history = decisions, listing, history
        self.rows, self.followed, self.troubles = defaultdict(list), [], []
        for decision in decisions:
            self._attach(decision)
        texts = pl.DataFrame({"text": list({each.borrowed for each in decisions})}, {"text": str})
        self._verdicts = dict(texts.with_columns(verdict=values.yes_or_no("text")).rows())
        said = [(form, *self._said(rows)) for form, rows in self.rows.items()]
        self.forms = pl.DataFrame(said, DECIDED, orient="row")
        self.troubles = sorted({each.decision.row: each for each in self.troubles}.values())

    @property
    def used(self) -> int:
        troubled = {trouble.decision.row for trouble in self.troubles}
        return len({row.row for rows in self.rows.values() for row in rows} - troubled)

    def forms_of(self, key: Key) -> list[str]:
        """The IDs of the form that a row with this key would be about."""
        forms = self.listing.find(key) or self._corrected(key)
        return [form.id for form in forms] if _are_one(forms) else []

    def _attach(self, decision: Decision) -> None:
        exact = self.listing.find(decision.key)
        forms = exact or self._corrected(decision.key)
        if not _are_one(forms):
            self.troubles.append(Trouble(decision, self._why_not(decision.key, forms)))
            return
        if not exact:
            self.followed.append((decision, self.listing.key(forms[0].id)))
        for form in forms:
            rows = self.rows[form.id]
            rows.insert(len(rows) if exact else 0, decision)

    def _corrected(self, key: Key) -> list[Form]:
        if now := self._history.became.get(fingerprint(*key.folded())):
            return self.listing.by_fingerprint.get(now, [])
        # No build has known this key, so she may have typed the form loosely.
        return [f for f in self.listing.cell(key) if not key.form or are_alike(key.form, f.form)]

    def _why_not(self, key: Key, forms: list[Form]) -> str:
        if forms:
            return f"it fits several forms: {', '.join(form.form for form in forms)}"
        if not self.listing.varieties.ids(key.variety):
            return "the wordlist has no such variety"
        if not self.listing.concepts.ids(key.concept):
            return "the wordlist has no such concept"
        others = ", ".join(form.form for form in self.listing.cell(key))
        return f"the variety has {others or 'no form'} for this concept"

    def _said(self, rows: list[Decision]) -> tuple[bool | None, str | None, str | None]:
        said: dict[str, tuple[object, Decision]] = {}
        for row in rows:
            for column, value in self._read(row).items():
                if column in said and said[column][0] != value:
                    why = f"row {row.row} says otherwise of the same form, and is used"
                    self.troubles.append(Trouble(said[column][1], why, is_attached=True))
                said[column] = value, row
        is_loan, donor, name = (said[c][0] if c in said else None for c in DECIDED.names()[1:])
        return is_loan, donor if is_loan else None, name  # type: ignore[return-value]

    def _read(self, row: Decision) -> dict[str, object]:
        is_loan, donor = self._verdicts[row.borrowed], name_of(row.donor).strip("-–—")
        if is_loan is None and row.borrowed:
            why = f"borrowed is “{row.borrowed}”, and must be yes or no"
            self.troubles.append(Trouble(row, why, is_attached=True))
        elif donor and is_loan is False:
            why = "it names a donor, and is taken as no loan all the same"
            self.troubles.append(Trouble(row, why, is_attached=True))
        elif donor:
            is_loan = True
        read = {
            "is_loan": is_loan,
            "donor": (is_loan and donor) or None,
            "set_name": _set_name(row.cognate_set) or None,
        }
        return {column: value for column, value in read.items() if value is not None}

    def text(self, form_id: str, column: str) -> str:
        """What she has written of a form."""
        texts = (getattr(row, column) for row in reversed(self.rows.get(form_id, ())))
        return next(filter(None, texts), "")

    def changes(self, form_ids: Iterable[str], fields: Mapping[str, str]) -> Iterator[Change]:
        """To say this of some forms. A form's rows keep the keys that she gave them."""
        for form_id in form_ids:
            rows = self.rows.get(form_id) or [Decision(0, self.listing.key(form_id), *[""] * 4)]
            for row in rows:
                yield from (Change(row.key, c, row.fields[c], text) for c, text in fields.items())

    def anchors(self) -> dict[SetName, str | None]:
        """Of the sets that the last build knew."""
        anchors: dict[SetName, str | None] = {}
        for form_id, name in self.forms.select("form_id", "set_name").drop_nulls().rows():
            concept = self.listing.forms[form_id].concept_id
            mark = self._set_fingerprint(form_id, name)
            if mark in self._history.anchors and not anchors.get((concept, name)):
                anchor = self._history.anchors[mark]
                forms = self.listing.by_fingerprint.get(anchor, ()) if anchor else ()
                anchors[concept, name] = forms[0].id if forms else None
        return anchors

    def newcomers(self) -> frozenset[str]:
        """Only those of concepts in which she has made sets."""
        if not self._history.newcomers:
            return frozenset()
        placed = self.forms.drop_nulls("set_name")["form_id"]
        concepts = {self.listing.forms[form].concept_id for form in placed}
        found = (self.listing.by_fingerprint.get(mark, ()) for mark in self._history.newcomers)
        return frozenset(
            form.id for forms in found for form in forms if form.concept_id in concepts
        )

    def remembering(self, anchors: Mapping[SetName, str | None]) -> History:
        """The history, with these anchors in place of its own."""
        kept = {}
        for form_id, name in self.forms.select("form_id", "set_name").drop_nulls().rows():
            anchor = anchors.get((self.listing.forms[form_id].concept_id, name))
            if name.isdecimal():
                kept[self._set_fingerprint(form_id, name)] = anchor and self.listing.fingerprint(
                    anchor
                )
        return History(
            self._history.became, kept, sorted(map(self.listing.fingerprint, self.newcomers()))
        )

    def _set_fingerprint(self, form_id: str, name: str) -> str:
        """By the row's own words, which stay when the concept's name is corrected."""
        return fingerprint(self.rows[form_id][-1].key.folded().concept, name)


def _are_one(forms: list[Form]) -> bool:
    """A variety may have given one form twice."""
    return len({(form.variety_id, form.concept_id, form.form) for form in forms}) == 1


def _set_name(text: str) -> str:
    """A program that takes the column for numbers writes 12 as 12.0."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", name_of(text))
