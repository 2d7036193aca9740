"""Generated wordlists shaped like the survey, for measuring growth."""

from pathlib import Path

import numpy as np
import polars as pl

_CONSONANTS, _VOWELS = [*"ptkqbdgsʃzxmnlrjwʧ"], [*"aeiouɔɨə"]
_LANGUAGES, _FAMILIES = 6, 2


def generate(path: Path, varieties: int, concepts: int) -> Path:
    """Each language has a few variants of a word, and some speakers have one of their own."""
    random = np.random.default_rng(0)

    def root() -> list[str]:
        return [
            str(random.choice(_VOWELS if k % 2 else _CONSONANTS))
            for k in range(random.integers(3, 8))
        ]

    def changed(word: list[str]) -> list[str]:
        k = random.integers(len(word))
        return [*word[:k], str(random.choice(_VOWELS if k % 2 else _CONSONANTS)), *word[k + 1 :]]

    rows = []
    for concept in range(concepts):
        roots = [root() for _ in range(_FAMILIES)]
        for language in range(_LANGUAGES):
            family, luck = language % _FAMILIES, random.random()
            word = changed(
                roots[family - 1] if luck < 0.08 else root() if luck < 0.3 else roots[family]
            )
            variants = [word, changed(word)]
            for variety in range(language, varieties, _LANGUAGES):
                form = variants[random.integers(2)]
                form = changed(form) if random.random() < 0.15 else form
                rows.append(
                    (f"v{variety}", f"l{language}", f"f{family}", f"c{concept}", "".join(form))
                )
    pl.DataFrame(
        rows, ["variety", "language", "family", "concept", "form"], orient="row"
    ).write_csv(path)
    return path
