"""A build: source to CLDF, CLDF to DuckDB, the analyses, and the copy for Datasette."""

import json
import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import duckdb
import polars as pl
from adbc_driver_manager import Error as SqliteError

from loanscope import sql
from loanscope.analysis.arrays import Ints
from loanscope.analysis.corpus import Corpus
from loanscope.analysis.expert_labels import Labels
from loanscope.analysis.stage import run
from loanscope.cldf.errors import InputError
from loanscope.cldf.write import add_results, write_wordlist
from loanscope.etl.loading.core_tables import core_tables
from loanscope.etl.loading.databases import Databases
from loanscope.forking import refuse_broken_fork
from loanscope.project import folder
from loanscope.project.decisions.review import Review
from loanscope.project.marks import marks_checksum
from loanscope.project.project import Project
from loanscope.project.request import Request
from loanscope.project.settings import Settings
from loanscope.result import Result, reading
from loanscope.sql.metadata import metadata

_PACKAGES = (
    "loanscope",
    "lingpy",
    "pycldf",
    "pysem",
    "duckdb",
    "numba",
    "numpy",
    "polars",
    "scipy",
)
_WRITING_ERRORS = (
    OSError,
    duckdb.IOException,
    duckdb.TransactionException,
    duckdb.FatalException,
    SqliteError,
)
_LOG = logging.getLogger("loanscope")
_IN_CLDF = ("cognate_predictions", "etymons", "form_predictions")


@Settings.shown_in
def build(
    source: str | Path,
    out: str | Path | None = None,
    *,
    clear: str | Sequence[str] = (),
    replace: bool = False,
    progress: Callable[[str], None] = lambda stage: None,
    note: Callable[[str], None] = _LOG.warning,
    **options: Any,
) -> Result:
    """Run the whole pipeline, and write it to the folder `out`.

    `source` is "mennecier", "example", a wordlist's path, or a result folder to build again.
    An option that is left out keeps the value that the folder remembers; None clears it, as does
    its name or "all" in `clear`. `note` is told what was remembered, what has changed, and
    the names of what was left out, which the result does not hold.
    Only with `replace` may another source take the place of the folder's own.
    """
    cleared = [clear] if isinstance(clear, str) else clear
    return _carry_out(Request.of(source, out, options, cleared, replace), progress, note)


def update(
    out: str | Path,
    *,
    labels: str | Path | Sequence[str | Path] = (),
    progress: Callable[[str], None] = lambda stage: None,
    note: Callable[[str], None] = _LOG.warning,
) -> Result:
    """Bring a result up to date with its decisions, and with those of the sheets `labels`.

    The wordlist stays as it was built, so its source is not needed.
    """
    folder.read_manifest(Path(out))
    request = Request(None, Path(out), {"labels": labels}, keeps_wordlist=True)
    return _carry_out(request, progress, note)


def _carry_out(
    request: Request, progress: Callable[[str], None], note: Callable[[str], None]
) -> Result:
    refuse_broken_fork()
    try:
        with folder.replacing(request.folder) as (staging, earlier):
            project = Project(request, earlier)
            with _naming_what_is_remembered(project):
                notes = list(project.notes())
                notes += _build(project, staging, earlier, progress)
    except _WRITING_ERRORS as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"Could not build {request.folder}: {cause}. Any earlier result there is unchanged."
        ) from error
    for line in notes:
        note(line)
    return Result(request.folder)


@contextmanager
def _naming_what_is_remembered(project: Project) -> Iterator[None]:
    """The cause of an error may be an option that the user has not typed this time."""
    try:
        yield
    except InputError as error:
        if remembered := project.remembered():
            error.args = (f"{error}\n{project.folder} remembers {remembered}; see --clear.",)
        raise


def _build(
    project: Project, staging: Path, earlier: folder.Manifest, progress: Callable[[str], None]
) -> list[str]:
    """Returns what only the owner may be told, and no file of the result holds."""
    progress("Reading the wordlist")
    wordlist = project.read(staging)
    private = wordlist.assumptions(only_private=True)
    review = project.review(wordlist)
    # Closed before the files move, since Windows cannot replace an open one.
    with ExitStack() as while_building:
        if (project.folder / folder.DUCKDB).exists():
            # The copy keeps the user's own tables. The open connection keeps writers out,
            # whose changes the copy would lack.
            while_building.enter_context(reading(project.folder / folder.DUCKDB))
            _copy_database(project.folder, staging)
        progress("Writing CLDF")
        (staging / "cldf").mkdir()
        write_wordlist(wordlist, staging / "cldf")
        del wordlist
        with Databases(staging / folder.DUCKDB, staging / folder.SQLITE, earlier) as database:
            about = _analyse(staging, database, project.settings, review, progress)
            progress("Publishing")
            rows, view_rows = database.finish(), database.view_rows()
    if review:
        private += review.notes()
    _write_json(staging / folder.METADATA, _site_metadata(about))
    users = [name for name in (folder.PROJECT, folder.MARKS) if (project.folder / name).exists()]
    manifest = project.record | {
        "marks": marks_checksum(review.marks) if review else None,
        "tables": rows,
        "view_rows": view_rows,
        "views": list(sql.views()),
        "versions": {package: version(package) for package in _PACKAGES},
        "files": sorted({*folder.list_files(staging), *users, folder.MANIFEST}),
    }
    _write_json(staging / folder.MANIFEST, manifest)
    return private


def _copy_database(out: Path, staging: Path) -> None:
    for name in (folder.DUCKDB, folder.WAL):
        if (out / name).exists():
            shutil.copyfile(out / name, staging / name)


def _analyse(
    staging: Path,
    database: Databases,
    settings: Settings,
    review: Review | None,
    progress: Callable[[str], None],
) -> dict[str, str]:
    """Load the dataset and add every result, to the database and to the dataset."""
    # Seconds of imports, for which a file that cannot be read should not wait.
    from loanscope.analysis.study import STAGES
    from loanscope.donors import donor_facts
    from loanscope.planning import make_plan

    progress("Loading DuckDB")
    tables = core_tables(staging / "cldf", settings.group_by)
    corpus, labels, plan = make_plan(tables, settings, review.decided if review else None)
    about = dict(tables["about"].iter_rows()) | _facts(corpus, labels, settings)
    about |= donor_facts(tables["concepts"], plan.outside, settings)
    database.add(tables | {"about": _as_table(about)})
    database.flush()
    published: dict[str, pl.DataFrame] = {}
    known: dict[str, Any] = {"corpus": corpus, "labels": labels, "plan": plan}
    for results in run(STAGES, known, progress):
        database.add(results)
        published |= {name: results[name] for name in _IN_CLDF if name in results}
    verdicts = known["verdicts"]
    database.add({"about": _as_table(_set_facts(corpus, verdicts.sets))})
    if len(verdicts.decisions):
        published |= {"decisions": verdicts.decisions, "form_verdicts": verdicts.forms}
    add_results(staging / "cldf", published)
    if review:
        review.finish(staging, verdicts.predicted, verdicts.decisions, verdicts.from_marks)
    return about


def _facts(corpus: Corpus, labels: Labels, settings: Settings) -> dict[str, str]:
    facts = {
        "loanscope_version": version("loanscope"),
        "pairs": len(corpus.pairs),
        "cross_family_pairs": len(corpus.cross),
        "stored_pairs": min(len(corpus.pairs), settings.stored_pairs),
        "grouped_by": settings.group_by,
        "donor": settings.donor,
        "acoustic_costs": settings.acoustic_costs and settings.acoustic_costs.name,
        "trained": ("yes" if labels.say_anything() else "on decisions") if settings.train else None,
    }
    return {key: str(value) for key, value in facts.items() if value is not None}


def _set_facts(corpus: Corpus, sets: Ints) -> dict[str, str]:
    """The home page gives these, and could not count them in time."""
    members = pl.DataFrame({"set": sets, "variety": corpus.form_variety}).unique()
    varieties = members["set"].value_counts()["count"]
    return {"cognate_sets": str(len(varieties)), "shared_cognate_sets": str((varieties > 1).sum())}


def _as_table(facts: dict[str, str]) -> pl.DataFrame:
    return pl.DataFrame({"key": list(facts), "value": list(facts.values())})


def _site_metadata(about: dict[str, str]) -> dict[str, Any]:
    own = {key: about[key] for key in ("title", "description", "license") if key in about}
    return metadata() | own


def _write_json(path: Path, content: dict[str, Any]) -> None:
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", "utf-8", newline="\n")
