"""The latest changes that loanscope made to her file.

They serve to undo, to hold a decision while the file cannot be written, and to notice a
spreadsheet that has saved an older copy over it.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from loanscope.project.decisions.keys import Key
from loanscope.project.decisions.table import Change, Table

# Of the actions that are in the file, so many are kept, with no more than so many changes.
_MOST_ACTIONS, _MOST_CHANGES = 200, 5_000


@dataclass
class Action:
    number: int
    text: str  # what it did, for the button that undoes it
    changes: list[Change]
    can_undo: bool = True


@dataclass
class Journal:
    actions: list[Action] = field(default_factory=list)
    written: int = 0  # the last action that is in the file
    reviewed_from: int = (
        0  # the actions after this one were made in the browser, with no edit since
    )
    rows: list[str] = field(default_factory=list)  # the fingerprints of the file's rows
    notice: str = ""  # what was done about her last edit of the file

    @classmethod
    def parse(cls, content: bytes) -> Self:
        stored: dict[str, Any] = json.loads(content)
        actions = [Action(**action) for action in stored.pop("actions")]
        for action in actions:
            action.changes = [Change(Key(*key), *texts) for key, *texts in action.changes]
        return cls(actions, **stored)

    def content(self) -> bytes:
        return json.dumps(vars(self) | {"actions": list(map(vars, self.actions))}).encode()

    @property
    def latest(self) -> int:
        return self.actions[-1].number if self.actions else self.written

    @property
    def waiting(self) -> list[Action]:
        return [action for action in self.actions if action.number > self.written]

    @property
    def undoable(self) -> Action | None:
        return next((action for action in reversed(self.actions) if action.can_undo), None)

    def add(self, text: str, changes: Sequence[Change], can_undo: bool = True) -> None:
        self.actions.append(Action(self.latest + 1, text, list(changes), can_undo))
        size = sum(len(action.changes) for action in self.actions)
        while self.actions[0].number <= self.written and (
            len(self.actions) > _MOST_ACTIONS or size > _MOST_CHANGES
        ):
            size -= len(self.actions.pop(0).changes)

    def overwritten(self, table: Table) -> list[Change]:
        """What the file lacks, if it has no trace of the actions from some point on."""
        actions = [a for a in self.actions if self.reviewed_from < a.number <= self.written]
        net: dict[tuple[Key, str], Change] = {}
        shown: set[tuple[Key, str]] = set()  # the cells that have their latest text
        lacking: dict[tuple[Key, str], Change] = {}
        unsure: dict[tuple[Key, str], Change] = {}
        for action in reversed(actions):
            for change in action.changes:
                cell = change.key.folded(), change.column
                after = net.get(cell, change).after
                net[cell] = change._replace(after=after)
                shown.discard(cell)
                if change.before != after == table.get(*cell):
                    shown.add(cell)
                if after != change.before == table.get(*cell):
                    unsure[cell] = net[cell]
            if not shown:
                lacking |= unsure
                unsure = {}
        return list(reversed(lacking.values()))
