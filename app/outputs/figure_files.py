"""The figures as files, with the choices that the site would start from."""

import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from loanscope.cldf.errors import InputError
from loanscope.figures.catalogue import FIGURES
from loanscope.figures.printing import printed
from loanscope.figures.spec import Spec
from loanscope.figures.units import DEFAULT_CLASSIFICATION
from loanscope.reports.wording import listed

_NAMED = {
    "variety": "SELECT id, name FROM varieties",
    "concept": "SELECT id, name FROM concepts",
    "place": "SELECT unit AS id, name FROM map_places WHERE level = :level",
}


@dataclass(frozen=True)
class _Chosen:
    connection: sqlite3.Connection
    path: Path
    choices: Mapping[str, str]


def figure_writers(
    connection: sqlite3.Connection,
    path: Path,
    kinds: Sequence[str],
    names: Sequence[str],
    choices: Mapping[str, str],
) -> dict[str, Callable[[Path], object]]:
    """For each file's name, what writes it. Without `names`, all that the result can show."""
    if unknown := set(names) - set(FIGURES):
        raise InputError(f"--figure: there is no {min(unknown)}, only {', '.join(FIGURES)}.")
    defaults = DEFAULT_CLASSIFICATION | {"method": choices.get("measure", "detector")}
    source = _Chosen(connection, path, defaults | _with_ids(connection, choices))
    drawn = {name: FIGURES[name].draw(source) for name in names or FIGURES}
    found = [figure for figure in drawn.values() if figure]
    _refuse_unheeded(choices, [figure.parameters for figure in found], source)
    if missing := [name for name in names if not drawn[name]]:
        hint = " It needs --choose variety=NAME." if missing[0] == "loans" else ""
        hint *= "variety" not in choices
        if _needs_places(connection, missing[0]):
            hint = " It needs coordinates: loanscope build FOLDER --places FILE"
        raise InputError(f"--figure: the result has nothing to show in {missing[0]}.{hint}")
    if not found:
        raise InputError("The result has nothing to show in any figure.")
    writers: dict[str, Callable[[Path], object]] = {}
    for figure in found:
        described = figure.for_print(connection)
        writers |= {f"{figure.stem}.{kind}": partial(_write, described, kind) for kind in kinds}
    return writers


def _needs_places(connection: sqlite3.Connection, name: str) -> bool:
    is_map = "map_places" in " ".join([FIGURES[name].sql, *FIGURES[name].layers.values()])
    return is_map and not connection.execute("SELECT 1 FROM map_places").fetchone()


def _with_ids(connection: sqlite3.Connection, choices: Mapping[str, str]) -> dict[str, str]:
    """What has a name may be chosen by it."""
    chosen = dict(choices)
    for kind in _NAMED.keys() & choices.keys():
        query = (
            f"SELECT id FROM ({_NAMED[kind]}) WHERE :{kind} IN (id, name) ORDER BY id <> :{kind}"
        )
        if not (found := connection.execute(query, DEFAULT_CLASSIFICATION | chosen).fetchone()):
            raise InputError(f"--choose: there is no {kind} {choices[kind]}.")
        chosen[kind] = found[0]
    return chosen


def _refuse_unheeded(
    choices: Mapping[str, str], taken: list[dict[str, str]], source: _Chosen
) -> None:
    """A mistyped choice must not pass as the default, or leave figures out unsaid."""
    known = source.connection.execute("SELECT measure, concept_set, level FROM classifications")
    columns = dict(zip(DEFAULT_CLASSIFICATION, zip(*known, strict=True), strict=False))
    for name, value in choices.items():
        if name in columns and value not in columns[name]:
            values = listed(list(dict.fromkeys(columns[name])))
            raise InputError(f"--{name.replace('_', '-')}: there is no {value}, only {values}.")
        is_heeded = any(each.get(name) == source.choices[name] for each in taken)
        if name not in DEFAULT_CLASSIFICATION and not is_heeded:
            raise InputError(f"--choose: no figure here has anything to show for {name}={value}.")


def _write(described: Spec, kind: str, path: Path) -> None:
    path.write_bytes(printed(described, kind))
