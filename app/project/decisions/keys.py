"""How a decision names its form: by variety, concept and written form, since IDs do not last."""

import hashlib
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from loanscope.etl.readers.grid import name_of
from loanscope.sounds.plain import plain

# Two spellings are of one word if at most this share of their letters differ, or a single one.
_MOST_CORRECTED = 0.4


@lru_cache(maxsize=1 << 14)
def fold(name: str) -> str:
    return name_of(name).casefold()


class Key(NamedTuple):
    variety: str
    concept: str
    form: str

    def folded(self) -> "Key":
        """Without the differences that make no other name. A capital may be another sound."""
        return Key(fold(self.variety), fold(self.concept), name_of(self.form))

    def __str__(self) -> str:
        return f"{self.variety} {self.form} ‘{self.concept}’"


def fingerprint(*texts: str) -> str:
    """Stands for names that must be remembered, but that the user may have withdrawn."""
    return hashlib.blake2b("\n".join(texts).encode(), digest_size=8).hexdigest()


def are_alike(one: str, other: str) -> bool:
    """Whether the one may be a correction of the other. Informant 1 is no typo for Informant 2."""
    one, other = plain(one), plain(other)
    blocks = SequenceMatcher(None, one, other, autojunk=False).get_matching_blocks()
    shared, length = sum(block.size for block in blocks), max(len(one), len(other))
    digits = ["".join(filter(str.isdigit, text)) for text in (one, other)]
    is_renumbered = all(digits) and digits[0] != digits[1]
    return length - shared <= max(1, _MOST_CORRECTED * length) and shared > 0 and not is_renumbered
