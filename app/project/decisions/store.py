"""Changing her file so that nothing is lost: not to a crash, another writer or a spreadsheet."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from loanscope.cldf.errors import InputError
from loanscope.project.decisions.journal import Journal
from loanscope.project.decisions.keys import fingerprint
from loanscope.project.decisions.table import Change, Table
from loanscope.project.folder import DECISIONS, JOURNAL

_LOCK = ".loanscope-journal-lock"


class Store:
    """Her decisions as they stand: the file, with whatever could not be written to it yet."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # A writer replaces the file first. Read in the other order, no decision is missed.
        self.journal = self._read_journal()
        self.table = Table.read(folder / DECISIONS)
        self.is_unsaved = False
        if self.journal.actions and self._rows() != self.journal.rows:
            self._take_in_edit()
        for action in self.journal.waiting:
            self.table.apply(action.changes)
            self.is_unsaved = True

    def _read_journal(self) -> Journal:
        path = self._folder / JOURNAL
        try:
            return Journal.parse(path.read_bytes()) if path.exists() else Journal()
        except (ValueError, TypeError, KeyError) as error:
            raise InputError(
                f"{path} is damaged. Delete it, and check the last decisions in {DECISIONS}."
            ) from error

    def _rows(self) -> list[str]:
        return [fingerprint(*row.key.folded(), *row[2:]) for row in self.table.decisions()]

    def _take_in_edit(self) -> None:
        """A file that lacks the browser's last decisions, and has new edits, is an older copy.

        If it only lacks them, she may have deleted them on purpose.
        """
        journal, known = self.journal, set(self.journal.rows)
        lacking, rows = journal.overwritten(self.table), self._rows()
        forms = len({change.key for change in lacking})
        what = f"the browser's last decisions, on {forms:,} form{'s' * (forms != 1)}"
        reverse = [Change(c.key, c.column, c.after, c.before) for c in lacking]
        journal.rows, journal.reviewed_from, journal.notice = rows, journal.written, ""
        self.is_unsaved = True
        self.table.apply(lacking)
        if lacking and not known.issuperset(self._rows()):
            journal.add(f"putting back {what}", lacking)
            journal.notice = f"{DECISIONS} was saved without {what}. They were put back."
        elif lacking:
            self.table.apply(reverse)
            is_current = not journal.waiting
            journal.add(f"the deletion of {what}", reverse)
            if is_current:
                journal.written = journal.reviewed_from = journal.latest
            journal.notice = (
                f"{DECISIONS} no longer has {what}. If a spreadsheet saved over them, Undo on "
                "the Review page brings them back."
            )

    @property
    def notices(self) -> list[str]:
        waiting = (
            f"{DECISIONS} cannot be written, probably since a spreadsheet has it open. The newest "
            "decisions are safe, and go into it once it is closed."
        )
        return list(filter(None, [self.journal.notice, waiting * bool(self.journal.waiting)]))

    def change(self, text: str, changes: Sequence[Change], in_browser: bool = True) -> None:
        if changes := [change for change in changes if change.before != change.after]:
            self._add(text, changes, can_undo=True)
            if not in_browser:
                self.journal.reviewed_from = self.journal.latest

    def undo(self, number: int) -> list[Change]:
        """Cells that were changed again since stay as they are."""
        action = next((each for each in self.journal.actions if each.number == number), None)
        if not action or not action.can_undo:
            raise InputError("That has been undone already.")
        action.can_undo = False
        changes = [
            Change(key, column, after, before)
            for key, column, before, after in reversed(action.changes)
            if self.table.get(key, column) == after
        ]
        self._add(f"undoing {action.text}", changes, can_undo=False)
        return changes

    def _add(self, text: str, changes: Sequence[Change], can_undo: bool) -> None:
        self.journal.add(text, changes, can_undo)
        self.journal.notice, self.is_unsaved = "", True
        self.table.apply(changes)

    def save(self) -> None:
        journal = self.journal
        if journal.waiting:
            with suppress(PermissionError):  # Excel has it open, so the journal keeps them
                _write(self._folder / DECISIONS, self.table.text().encode())
                journal.written, journal.rows = journal.latest, self._rows()
        content, path = journal.content(), self._folder / JOURNAL
        if not path.exists() or path.read_bytes() != content:
            _write(path, content)
        self.is_unsaved = bool(journal.waiting)


@contextmanager
def changing(folder: Path) -> Iterator[Store]:
    """All is on disk when this ends. Writers take turns, also across processes."""
    with FileLock(folder / _LOCK):
        store = Store(folder)
        yield store
        if store.is_unsaved:
            store.save()


def stamp(folder: Path) -> tuple[object, ...]:
    """Changes whenever her decisions may have."""
    paths = (folder / DECISIONS, folder / JOURNAL)
    facts = (path.stat() for path in paths if path.exists())
    return tuple((fact.st_ino, fact.st_mtime_ns, fact.st_size) for fact in facts)


def _write(path: Path, content: bytes) -> None:
    path = path.resolve()  # hers may be a link into a repository
    partial = path.with_name(f".{path.name.lstrip('.')}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
