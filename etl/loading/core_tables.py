"""From a CLDF dataset to the database's core tables."""

import re
from pathlib import Path
from typing import Any

import polars as pl

from loanscope.cldf.read import read_wordlist
from loanscope.cldf.schema import EXTRA, WORDLIST
from loanscope.etl.cleaning.varieties import variety_column
from loanscope.sounds.plain import plain

_WORD = ["concept_id", "family", "form", "segments"]


def core_tables(folder: Path, group_by: str = "family") -> dict[str, pl.DataFrame]:
    """The dataset's tables, with `words` and `about` added."""
    wordlist = read_wordlist(folder)
    tables = _compared_only({name: wordlist[name] for name in WORDLIST})
    varieties, concepts = tables["varieties"], tables["concepts"]
    groups = varieties[variety_column(varieties, group_by, "--group-by")].cast(pl.String)
    forms = tables["forms"].with_columns(
        family=pl.col("variety_id").replace_strict(varieties["id"], groups)
    )
    rank = pl.col("concept_id").replace_strict(concepts["id"], range(len(concepts)))
    words = forms.select(_WORD).unique().sort(rank, *_WORD[1:]).with_row_index("id")
    numbered = words.rename({"id": "word_id"})
    forms = forms.join(numbered, on=_WORD, nulls_equal=True, maintain_order="left")
    texts = {key.partition(":")[2]: _text(value) for key, value in wordlist.properties.items()}
    about = {key: text for key, text in texts.items() if text}
    if "title" in about:  # Lexibank's have links in Markdown, which a heading would spell out
        about["title"] = re.sub(r"\[([^][]+)\]\(https?://[^)]+\)", r"\1", about["title"])
    tables |= {
        "varieties": varieties.with_columns(analysis_group=groups),
        "words": words.with_columns(plain=pl.Series(list(map(plain, words["form"])))),
        "forms": forms.drop("family").sort("word_id", maintain_order=True),
        "about": pl.DataFrame({"key": list(about), "value": list(about.values())}),
    }
    return {name: frame.select(~pl.selectors.starts_with(EXTRA)) for name, frame in tables.items()}


def _compared_only(tables: dict[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
    """Without the forms that have no segments, which only the dataset keeps, and their labels."""
    forms = tables["forms"].drop_nulls("segments")
    ids = forms["id"].implode()
    source = pl.col("source_form_id")
    borrowings = tables["borrowings"].with_columns(pl.when(source.is_in(ids)).then(source))
    return tables | {
        "forms": forms,
        "cognates": tables["cognates"].filter(pl.col("form_id").is_in(ids)),
        "borrowings": borrowings.filter(pl.col("form_id").is_in(ids)),
        "pair_labels": tables["pair_labels"].filter(
            pl.col("form_a").is_in(ids), pl.col("form_b").is_in(ids)
        ),
    }


def _text(value: Any) -> str | None:
    """In JSON-LD, a title or licence may be an object that holds its text or address."""
    if isinstance(value, dict):
        value = next((value[k] for k in ("@value", "@id", "url", "name") if k in value), None)
    return value if isinstance(value, str) else None
