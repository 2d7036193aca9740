"""The files of --labels: review sheets, tables of decisions and edited exports for EDICTOR."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from loanscope.cldf.errors import InputError
from loanscope.etl.readers.grid import Grid, read_grids
from loanscope.project.decisions.attachment import Attachment
from loanscope.project.decisions.edictor import Member, edictor_header, edited_sets, set_name
from loanscope.project.decisions.keys import fold
from loanscope.project.decisions.reading import said
from loanscope.project.decisions.store import Store
from loanscope.project.decisions.table import FIELDS, Change, Decision, Table, find_columns
from loanscope.project.folder import MARKS
from loanscope.project.marks import Mark, mark_header, marks_of, merged, read_marks


@dataclass
class Sheets:
    marks: list[Mark] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    sets: list[list[Member]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what each file holds

    def as_decisions(self, earlier: Attachment) -> list[Decision]:
        """The edited sets take names that no form outside them has."""
        moved = {form for members in self.sets for m in members for form in earlier.forms_of(m.key)}
        taken = defaultdict(set)
        for form, name in earlier.forms.select("form_id", "set_name").drop_nulls().rows():
            if form not in moved:
                taken[fold(earlier.listing.key(form).concept)].add(name)
        decisions = list(self.decisions)
        for members in self.sets:
            forms = [form for member in members for form in earlier.forms_of(member.key)]
            key = earlier.listing.key(forms[0]) if forms else members[0].key
            name = set_name((member.key.form for member in members), taken[fold(key.concept)])
            taken[fold(key.concept)].add(name)
            decisions += [Decision(member.row, member.key, "", "", name, "") for member in members]
        return decisions


def read_sheets(paths: Iterable[Path]) -> Sheets:
    sheets = Sheets()
    for path in paths:
        found = [part for grid in read_grids(path).values() for part in _read(grid, sheets)]
        if not found:
            raise InputError(
                f"{path} is no review sheet, table of decisions or export for EDICTOR. It needs "
                "the columns form_id_a, form_id_b and your_label; or variety, concept, form and "
                f"one of {', '.join(FIELDS)}; or DOCULECT, CONCEPT, FORM, COGID and AUTO_COGID."
            )
        sheets.notes.append(f"{path.name}: {'; '.join(found)}.")
    return sheets


def _read(grid: Grid, sheets: Sheets) -> Iterator[str]:
    if header := mark_header(grid):
        sheets.marks += (marks := marks_of(grid, header))
        yield f"marked pairs: {len(marks):,}"
    elif header := edictor_header(grid):
        sheets.sets += (sets := list(edited_sets(grid, header)))
        yield f"cognate sets that were changed in the column COGID: {len(sets):,}"
    elif any((find_columns(row.cells) or {}).keys() & set(FIELDS) for row in grid.rows):
        sheets.decisions += (decisions := Table([row.cells for row in grid.rows]).decisions())
        yield f"decided forms: {len(decisions):,}"


def has_unkept(path: Path, folder: Path) -> bool:
    """Whether a sheet may hold the only copy of a decision."""
    try:
        sheets, table = read_sheets([path]), Store(folder).table
    except InputError:  # what cannot be read may hold anything
        return True
    kept = read_marks(folder / MARKS) if (folder / MARKS).exists() else []
    cells = ((row.key, *cell) for row in sheets.decisions for cell in row.fields.items())
    return (
        merged(kept, sheets.marks) != merged(kept, [])
        or any(text and text != table.get(key, column) for key, column, text in cells)
        or bool(sheets.sets)
    )


def changes_for(decisions: Iterable[Decision], current: Attachment, table: Table) -> list[Change]:
    """An empty cell leaves what she said before. A row that fits no form is kept all the same."""
    changes: list[Change] = []
    for decision in decisions:
        fields = {column: text for column, text in decision.fields.items() if text}
        is_loan = said(decision)[0].is_loan
        if is_loan is not None:
            fields = ({"borrowed": "yes"} if is_loan else {"donor": ""}) | fields
        if forms := current.forms_of(decision.key):
            changes += current.changes(forms, fields)
        else:
            key = decision.key
            changes += (Change(key, c, table.get(key, c), text) for c, text in fields.items())
    return changes
