"""From a CLDF dataset to the database's core tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import polars as pl

from loanscope.cldf.errors import InputError
from loanscope.cldf.read import read_wordlist
from loanscope.cldf.schema import EXTRA, WORDLIST
from loanscope.cldf.wordlist import Wordlist
from loanscope.sounds.plain import plain

_WORD = ["concept_id", "family", "form", "segments"]
_FORM_REFERENCES = {
    "cognates": ["form_id"],
    "borrowings": ["form_id"],
    "pair_labels": ["form_a", "form_b"],
}


def core_tables(
    folder: Path, group_by: str = "family", subset: Mapping[str, str | Sequence[str]] | None = None
) -> dict[str, pl.DataFrame]:
    """The dataset's tables with `words` added, in an order that satisfies their foreign keys."""
    wordlist = read_wordlist(folder)
    varieties = _chosen_varieties(wordlist, group_by, subset or {})
    concepts = wordlist["concepts"]
    forms = wordlist["forms"].join(
        varieties.select(variety_id="id", family="analysis_group"),
        on="variety_id",
        maintain_order="left",
    )
    rank = pl.col("concept_id").replace_strict(concepts["id"], range(len(concepts)))
    words = forms.select(_WORD).unique().sort(rank, *_WORD[1:]).with_row_index("id")
    numbered = words.rename({"id": "word_id"})
    forms = forms.join(numbered, on=_WORD, nulls_equal=True, maintain_order="left")
    tables = {
        "varieties": varieties,
        "concepts": concepts,
        "words": words.with_columns(plain=pl.Series(list(map(plain, words["form"])))),
        "forms": forms.drop("family").sort("word_id", maintain_order=True),
        "cognate_sets": wordlist["cognate_sets"],
    }
    for name, columns in _FORM_REFERENCES.items():
        kept = (pl.col(column).is_in(forms["id"].implode()) for column in columns)
        tables[name] = wordlist[name].filter(*kept)
    source = pl.col("source_form_id")
    tables["borrowings"] = tables["borrowings"].with_columns(
        pl.when(source.is_in(forms["id"].implode())).then(source)
    )
    tables["problems"] = wordlist["problems"]
    texts = {key.partition(":")[2]: value for key, value in wordlist.properties.items()}
    about = {key: value for key, value in texts.items() if isinstance(value, str)}
    tables["about"] = pl.DataFrame({"key": list(about), "value": list(about.values())})
    return {name: frame.select(~pl.selectors.starts_with(EXTRA)) for name, frame in tables.items()}


def _chosen_varieties(
    wordlist: Wordlist, group_by: str, subset: Mapping[str, str | Sequence[str]]
) -> pl.DataFrame:
    varieties = wordlist["varieties"]
    headers = {column.header: column.name for column in WORDLIST["varieties"].columns}
    headers |= {name.removeprefix(EXTRA): name for name in varieties.columns if EXTRA in name}
    filled = {header.lower(): name for header, name in headers.items() if varieties[name].count()}

    def column(option: str, header: str) -> pl.Expr:
        if header.lower() not in filled and header != "family":
            raise InputError(f"{option}: the varieties have no {header}, only {', '.join(filled)}.")
        return pl.col(filled.get(header.lower(), "family")).cast(pl.String)

    for header, given in subset.items():
        wanted = [given] if isinstance(given, str) else list(given)
        present = set(
            wordlist["varieties"].select(column("--subset", header)).to_series().drop_nulls()
        )
        if absent := set(wanted) - present:
            some = ", ".join(sorted(present)[:20]) or "none"
            raise InputError(
                f"--subset: no variety's {header} is {min(absent)}. There are: {some}."
            )
        varieties = varieties.filter(column("--subset", header).is_in(wanted))
    if not varieties["id"].is_in(wordlist["forms"]["variety_id"].implode()).any():
        raise InputError("--subset leaves no variety that has forms.")
    return varieties.with_columns(analysis_group=column("--group-by", group_by))
