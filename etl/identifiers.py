"""Valid, unique CLDF identifiers that do not depend on the order of a file's rows."""

import re
import unicodedata
from collections.abc import Sequence

VALID = r"^[a-zA-Z0-9_\-]+$"
_valid = re.compile(r"[a-zA-Z0-9_\-]+").fullmatch


def slug(text: str, fallback: str) -> str:
    if _valid(text):
        return text
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-zA-Z0-9_\-]+", "_", plain).strip("_")[:60] or fallback


def unique_ids(wanted: Sequence[str], fallback: str) -> list[str]:
    """An ID for each of `wanted`. A valid one is kept at its first use; the rest are numbered."""
    taken = set(filter(_valid, wanted))
    if len(taken) == len(wanted):
        return list(wanted)
    unclaimed, numbers, ids = set(taken), dict[str, int](), []
    for text in wanted:
        if text in unclaimed:
            unclaimed.remove(text)
            ids.append(text)
            continue
        stem = candidate = slug(text, fallback)
        while candidate in taken:
            numbers[stem] = numbers.get(stem, 1) + 1
            candidate = f"{stem}-{numbers[stem]}"
        taken.add(candidate)
        ids.append(candidate)
    return ids
