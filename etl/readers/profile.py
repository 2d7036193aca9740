"""An orthography profile (Moran and Cysouw 2018): a table from graphemes to IPA."""

import unicodedata
from collections.abc import Callable
from pathlib import Path

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.etl.readers.grid import first_grid
from loanscope.etl.readers.headers import key
from loanscope.sounds.segments import Segmented, read_segments

_UNLISTED = "\0"


def _graphemes(path: Path, encoding: str | None) -> dict[str, str]:
    rows = first_grid(path, Problems(), encoding).rows
    for start, header in enumerate(rows):
        keys = [key(title) for title in header.cells]
        if "grapheme" in keys and "ipa" in keys:
            cells = (dict(zip(keys, row.cells, strict=False)) for row in rows[start + 1 :])
            listed = (row for row in cells if row.get("grapheme"))
            return {unicodedata.normalize("NFC", r["grapheme"]): r.get("ipa", "") for r in listed}
    raise InputError(f"{path} is not an orthography profile: it needs columns Grapheme and IPA.")


def read_profile(path: Path, encoding: str | None) -> Callable[[str], Segmented]:
    from segments.tree import Tree

    ipa = _graphemes(path, encoding)
    tree = Tree(list(ipa))
    # Lexibank's profiles mark a word's edges.
    start, end = ("^", "$") if any(g[0] == "^" or g[-1] == "$" for g in ipa) else ("", "")

    def convert(text: str) -> Segmented:
        sounds, notes = [], []
        for word in text.split():
            if not any(grapheme.startswith((word[0], start + word[0])) for grapheme in ipa):
                word = word[0].lower() + word[1:]
            for grapheme in tree.parse(start + word + end, lambda char: _UNLISTED + char):
                if grapheme in ipa:
                    sounds.append(ipa[grapheme].replace("NULL", ""))
                elif (char := grapheme.lstrip(_UNLISTED)) not in (start, end):
                    sounds.append(char)
                    notes.append(f"the profile lacks {char}, which is kept as written")
            sounds.append("+")
        return Segmented(read_segments(" ".join(sounds)), tuple(notes))

    return convert
