"""A wordlist in memory."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl

from loanscope.cldf.schema import WORDLIST


@dataclass
class Wordlist:
    """A frame for each table of `schema.WORDLIST` that has rows, and the dataset's description.

    A reader's frames hold text only, with each row's `location` in its file. `etl.clean` turns
    them into what the schema describes.
    """

    tables: dict[str, pl.DataFrame]
    properties: dict[str, Any] = field(default_factory=dict)
    bibtex: str = ""

    def __getitem__(self, name: str) -> pl.DataFrame:
        return self.tables[name] if name in self.tables else WORDLIST[name].complete()
