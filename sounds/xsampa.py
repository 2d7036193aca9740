"""X-SAMPA (Wells 1995) to IPA."""

import re
from functools import cache
from pathlib import Path


@cache
def _symbols() -> tuple[re.Pattern[str], dict[str, str]]:
    lines = (Path(__file__).parent / "data" / "xsampa.tsv").read_text("utf-8").splitlines()
    ipa = dict(line.split("\t") for line in lines[1:])
    # `_` alone ties two sounds, so `t_S` is an affricate; `_T` and the like are diacritics.
    longest_first = sorted(ipa, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first))), ipa


def to_ipa(text: str) -> str:
    pattern, ipa = _symbols()
    return pattern.sub(lambda match: ipa[match[0]], text)
