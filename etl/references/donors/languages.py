"""The reference donors, as data/languages.toml describes them."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Language:
    name: str
    family: str
    wold: Sequence[str]
    glosses: str | None = None
    letters: str | None = None
    voice: str | None = None
    second_voice: str | None = None
    scheme: str | None = None
    particles: str | None = None
    by_spelling: bool = False
    capitals: bool = False
    wold_schemes: Mapping[str, str] = field(default_factory=dict)
    small_letters: Mapping[str, str] = field(default_factory=dict)

    def lower(self, word: str) -> str:
        for capital, small in self.small_letters.items():
            word = word.replace(capital, small)
        return word.lower()

    def is_own_spelling(self, word: str) -> bool:
        return bool(self.letters and re.fullmatch(f"[{self.letters} -]+", self.lower(word)))


@cache
def languages() -> dict[str, Language]:
    described = tomllib.loads((DATA / "languages.toml").read_text("utf-8"))
    return {name: Language(name, **facts) for name, facts in described.items()}
