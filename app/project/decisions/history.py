"""What a folder remembers of corrections, so that a build need never rewrite her file."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from loanscope.project.decisions.keys import Key, fingerprint

HISTORY = ".loanscope-history.json"


@dataclass(frozen=True)
class History:
    """Forms and sets are known by their fingerprints."""

    # The form that each vanished one last was. If that has gone too, none may take its decision.
    became: Mapping[str, str] = field(default_factory=dict)
    anchors: Mapping[str, str | None] = field(default_factory=dict)  # see `Decided`
    newcomers: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Without it, a decision on a corrected form only needs her attention again."""
        try:
            return cls(**json.loads((folder / HISTORY).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return cls()

    def write(self, folder: Path) -> None:
        (folder / HISTORY).write_bytes(json.dumps(asdict(self), sort_keys=True).encode())

    def after(
        self, corrections: Mapping[Key, Key | None], written: Iterable[Key], added: Iterable[Key]
    ) -> "History":
        """All the latest corrections are kept, since she may be deciding while the build runs.

        Of earlier ones, only those of the `written` keys are.
        """
        latest = {fingerprint(*was): fingerprint(*(now or was)) for was, now in corrections.items()}
        wanted = {fingerprint(*key.folded()) for key in written}
        earlier = {was: latest.get(now, now) for was, now in self.became.items() if was in wanted}
        anchors = {name: form and latest.get(form, form) for name, form in self.anchors.items()}
        newcomers = [latest.get(form, form) for form in self.newcomers]
        return History(earlier | latest, anchors, newcomers + [fingerprint(*key) for key in added])
