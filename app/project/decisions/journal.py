"""Every change that loanscope has made to her file, a line for each.

It serves to undo, to hold a decision while the file cannot be written, and to give back what a
spreadsheet has saved an older copy over.
"""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from loanscope.project.decisions.keys import Key
from loanscope.project.decisions.table import Change


@dataclass
class Action:
    number: int  # its place in the journal, from 1
    text: str  # what it did, for the button that undoes it
    changes: list[Change]
    in_browser: bool
    can_undo: bool


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._unsaved: list[dict[str, Any]] = []
        self.actions: list[Action] = []
        self.written = 0  # so many of the actions have reached the file
        self.set_aside: list[Change] = []  # gone from the file, and she may want them back
        self.notice = ""
        for line in path.read_bytes().splitlines() if path.exists() else ():
            # A line that a crash cut short was never confirmed.
            with suppress(ValueError, TypeError, LookupError, AttributeError):
                self._follow(json.loads(line))

    def _follow(self, entry: dict[str, Any]) -> None:
        if "text" in entry:
            changes, undone = _changes(entry["changes"]), entry.get("undoes")
            number, self.notice = len(self.actions) + 1, ""
            self.actions.append(
                Action(number, entry["text"], changes, entry["in_browser"], not undone)
            )
            if undone:
                self.actions[undone - 1].can_undo = False
        if "set_aside" in entry:
            self.set_aside = _changes(entry["set_aside"])
        self.written = entry.get("written", self.written)
        self.notice = entry.get("notice", self.notice)

    def record(self, **entry: Any) -> None:
        self._follow(entry)
        self._unsaved.append(entry)

    def save(self) -> None:
        if self._unsaved:
            with self._path.open("ab") as file:
                file.write("".join(f"\n{json.dumps(entry)}" for entry in self._unsaved).encode())
                file.flush()
                os.fsync(file.fileno())
            self._unsaved = []

    @property
    def waiting(self) -> list[Action]:
        return self.actions[self.written :]

    @property
    def undoable(self) -> Action | None:
        return next((action for action in reversed(self.actions) if action.can_undo), None)


def _changes(stored: Sequence[Sequence[Any]]) -> list[Change]:
    return [Change(Key(*key), *texts) for key, *texts in stored]
