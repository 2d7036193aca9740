"""Which form each row of her file is about, and what all its rows say of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import polars as pl

from loanscope.analysis.decisions.decided import DECIDED, SetName
from loanscope.project.decisions.finder import Finder
from loanscope.project.decisions.history import History
from loanscope.project.decisions.keys import Key, fingerprint, fold
from loanscope.project.decisions.reading import Said, said
from loanscope.project.decisions.table import Change, Decision


class Trouble(NamedTuple):
    decision: Decision
    why: str
    is_attached: bool = False


class Attachment:
    """A later row overrules an earlier one, and a row that fits as written a followed one."""

    rows: dict[str, list[Decision]]  # by form, the one that counts most last
    forms: pl.DataFrame  # as `Decided.forms`
    followed: list[tuple[Decision, Key]]  # the rows whose form is written otherwise
    troubles: list[Trouble]  # the rows that need her attention

    def __init__(self, decisions: list[Decision], finder: Finder) -> None:
        self.decisions, self.listing, self._find = decisions, finder.listing, finder
        self.rows, self.followed, self.troubles = defaultdict(list), [], []
        for decision in decisions:
            self._attach(decision)
        answers = list(map(self._said, self.rows.values()))
        columns = [list(self.rows), *([answer[k] for answer in answers] for k in range(3))]
        forms = pl.DataFrame(columns, DECIDED, orient="col")
        donors = {name: finder.donor(name) for name in forms["donor"].drop_nulls().unique()}
        self.forms = forms.with_columns(pl.col("donor").replace(donors))
        self.troubles = sorted({each.decision.row: each for each in self.troubles}.values())

    @property
    def used(self) -> int:
        return len(self.decisions) - len(self.troubles)

    def forms_of(self, key: Key) -> list[str]:
        """The IDs of the form that a row with this key would be about."""
        return self._find(key).forms

    def _attach(self, decision: Decision) -> None:
        forms, is_exact = self._find(decision.key)
        if not forms:
            self.troubles.append(Trouble(decision, self._find.why_not(decision.key)))
        elif not is_exact:
            self.followed.append((decision, self.listing.key(forms[0])))
        for form in forms:
            rows = self.rows[form]
            rows.insert(len(rows) if is_exact else 0, decision)

    def _said(self, rows: list[Decision]) -> Said:
        """Each row may fill in what the one that counts most leaves empty."""
        answer = self._read(rows[-1])
        for row in reversed(rows[:-1]):
            both = list(zip(answer, self._read(row), strict=True))
            if any(None not in pair and pair[0] != pair[1] for pair in both):
                why = f"row {rows[-1].row} says otherwise of the same form, and is used"
                self.troubles.append(Trouble(row, why, is_attached=True))
            answer = Said._make(other if own is None else own for own, other in both)
        return answer if answer.is_loan or not answer.donor else answer._replace(donor=None)

    def _read(self, row: Decision) -> Said:
        answer, fault = said(row)
        if fault:
            self.troubles.append(Trouble(row, fault, is_attached=True))
        return answer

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

    @cached_property
    def _numbered_sets(self) -> dict[str, SetName]:
        """The sets that she has named by a number, by their fingerprints."""
        numbered = self.forms.filter(pl.col("set_name").str.contains(r"^\d+$"))
        return {
            _set_fingerprint(self.rows[form][-1], name): (self.listing.forms[form].concept_id, name)
            for form, name in numbered.select("form_id", "set_name").rows()
        }

    def anchors(self) -> dict[SetName, str | None]:
        """Of the sets that the last build knew."""
        known, anchors = self._find.history.anchors, dict[SetName, str | None]()
        for mark, name in self._numbered_sets.items():
            if mark in known and not anchors.get(name):
                forms = self.listing.by_fingerprint.get(anchor) if (anchor := known[mark]) else None
                anchors[name] = forms[0].id if forms else None
        return anchors

    def newcomers(self) -> frozenset[str]:
        """Only those of concepts in which she has made sets."""
        if not (marks := self._find.history.newcomers):
            return frozenset()
        placed = self.forms.drop_nulls("set_name")["form_id"]
        concepts = {self.listing.forms[form].concept_id for form in placed}
        forms = (form for mark in marks for form in self.listing.by_fingerprint.get(mark, ()))
        return frozenset(form.id for form in forms if form.concept_id in concepts)

    def remembering(self, anchors: Mapping[SetName, str | None]) -> History:
        """The history, with the form that each row was taken for, and any new sets' anchors."""
        history, of_form = self._find.history, self.listing.fingerprint
        became = dict(history.became)
        for form, rows in self.rows.items():
            loose = {row.key.folded() for row in rows} - {self.listing.key(form).folded()}
            became |= {fingerprint(*key): of_form(form) for key in loose}
        # A set whose rows or whose anchor a subset leaves out must find them again.
        written = {_set_fingerprint(row, said(row)[0].set_name or "") for row in self.decisions}
        kept = {mark: anchor for mark, anchor in history.anchors.items() if mark in written}
        for mark, name in self._numbered_sets.items():
            anchor = anchors.get(name)
            kept[mark] = of_form(anchor) if anchor else kept.get(mark)
        return History(became, kept, sorted(map(of_form, self.newcomers())))


def _set_fingerprint(row: Decision, name: str) -> str:
    """By the row's own words, which stay when the concept's name is corrected."""
    return fingerprint(fold(row.key.concept), name)
