"""A result's tables, trees and distances as files for other programs."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import polars as pl

from loanscope.cldf.errors import InputError
from loanscope.outputs.characters import Characters
from loanscope.outputs.currency import up_to_date
from loanscope.outputs.edictor import edictor_rows
from loanscope.outputs.phylogeny import Phylogeny
from loanscope.outputs.review_sheet import review_sheet
from loanscope.outputs.workbook import MAX_COLUMNS, MAX_ROWS, workbook
from loanscope.project.decisions.sheets import has_unkept
from loanscope.reports.findings import DEFAULT_MEASURE
from loanscope.result import Result

Writer = Callable[[Path], object]

# What a reader of spreadsheets wants. The tables of pairs are for programs.
_SHEETS = (
    "about",
    "loans",
    "decisions",
    "variety_donors",
    "variety_loans",
    "field_loans",
    "sound_adaptations",
    "concept_borrowability",
    "scores",
    "varieties",
    "concepts",
    "forms",
    "problems",
)
# SplitsTree 4 offers to open a PHYLIP matrix only if it is called .dist.
_EXTENSIONS = {"newick": ["nwk"], "nexus": ["nex"], "phylip": ["phy", "dist"]}
_REVIEW, _EDICTOR = "review.xlsx", "wordlist.tsv"


def export(
    result: Result,
    formats: Sequence[str],
    out: Path | None = None,
    tables: Sequence[str] = (),
    measure: str | None = None,
    concept_set: str = "all",
    level: str = "variety",
    force: bool = False,
    note: Callable[[str], None] = lambda text: None,
    tree: str = "upgma",
    figures: Mapping[str, Writer] | None = None,
) -> list[Path]:
    if unknown := set(tables) - set(result.tables):
        raise InputError(f"--table: there is no {min(unknown)}, only {', '.join(result.tables)}.")
    follows_at_once = {"review", "edictor"}
    if tables and not set(tables) & set(result.outdated):
        follows_at_once |= {"csv", "parquet", "xlsx"}
    if set(formats) - follows_at_once:
        result = up_to_date(result, note)
    writers = dict(figures or {})
    for kind in formats:
        if kind in _EXTENSIONS:
            phylogeny = Phylogeny(result, measure or DEFAULT_MEASURE, concept_set, level)
            if missing := phylogeny.pairs["distance"].null_count():
                note(
                    f"{missing:,} missing distances are filled with the two varieties' average "
                    "distances."
                )
            stem = f"{measure or DEFAULT_MEASURE}-{concept_set}-{level}"
            if kind == "newick":
                text = phylogeny.newick(tree=tree)
                stem += "" if tree == "upgma" else f"-{tree}"
            else:
                text = getattr(phylogeny, kind)()
            writers |= {f"{stem}.{ending}": _text_writer(text) for ending in _EXTENSIONS[kind]}
        elif kind == "nexus-binary":
            if level != "variety":
                raise InputError("--format nexus-binary has a row for each variety; omit --level.")
            characters = Characters(result, measure or "cognates", concept_set)
            stem = f"{measure or 'cognates'}-{concept_set}"
            writers[f"{stem}-beast.nex"] = _text_writer(characters.for_beast())
            writers[f"{stem}-mrbayes.nex"] = _text_writer(characters.for_mrbayes())
        else:
            writers |= _table_writers(result, kind, tables, note)
    out = out or result.folder / "export"
    paths = dict(zip(_paths(out, writers), writers.values(), strict=True))
    if not force and (existing := [path for path in paths if path.exists()]):
        raise InputError(
            f"{existing[0]} exists. Overwrite it with --force, or name another folder with -o."
        )
    out.mkdir(parents=True, exist_ok=True)
    for path, writer in paths.items():
        if path.name in (_REVIEW, _EDICTOR) and path.exists() and has_unkept(path, result.folder):
            kept = _set_aside(path)
            note(
                f"The earlier {path.name} has decisions that the result may lack. It is now {kept}."
            )
        writer(path)
    return list(paths)


def _text_writer(text: str) -> Writer:
    return partial(Path.write_text, data=text, encoding="utf-8")


def _paths(out: Path, names: Iterable[str]) -> list[Path]:
    """A file for each name, on any system: the tables a/b and a_b do not share one."""
    paths: dict[str, Path] = {}
    for name in names:
        path = out / re.sub(r'[/\\:*?"<>|]', "_", name)
        while path.name.lower() in paths:
            path = path.with_stem(path.stem + "_")
        paths[path.name.lower()] = path
    return list(paths.values())


def _set_aside(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-marked-{number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def _table_writers(
    result: Result, kind: str, tables: Sequence[str], note: Callable[[str], None]
) -> Iterator[tuple[str, Writer]]:
    def write_table(name: str, path: Path) -> None:
        getattr(result[name], f"write_{kind}")(path)

    def answer(query: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        frame = result.sql(query)
        return frame.columns, frame.rows()

    if kind == "xlsx":
        present = result.tables  # an earlier folder lacks some
        names = tables or [name for name in _SHEETS if name in present]
        yield "loanscope.xlsx", partial(_write_workbook, {n: result[n] for n in names}, note)
    elif kind == "review":
        sheet = review_sheet(answer, "review_queue" in result.manifest["tables"])
        yield _REVIEW, partial(Path.write_bytes, data=sheet)
    elif kind == "edictor":
        rows = edictor_rows(result)
        yield _EDICTOR, partial(rows.write_csv, separator="\t", quote_style="never")
    else:
        yield from (
            (f"{name}.{kind}", partial(write_table, name)) for name in tables or result.tables
        )


def _write_workbook(
    frames: dict[str, pl.DataFrame], note: Callable[[str], None], path: Path
) -> None:
    for name, frame in frames.items():
        if frame.height > MAX_ROWS or frame.width > MAX_COLUMNS:
            raise InputError(
                f"{name} has {frame.height:,} rows of {frame.width:,} columns, more than a sheet "
                "holds. Use --format parquet."
            )
    sheets = {name: (frame.columns, frame.iter_rows()) for name, frame in frames.items()}
    path.write_bytes(workbook(sheets, note))
