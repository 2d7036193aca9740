"""The tables and views, as SQL that runs unchanged in DuckDB and in SQLite."""

import re
from pathlib import Path

_FOLDER = Path(__file__).parent


def _statements(*files: str) -> dict[str, str]:
    """Each CREATE statement of the files, by the name of what it creates."""
    text = "\n".join((_FOLDER / file).read_text("utf-8") for file in files)
    found = re.finditer(r"^CREATE (?:TABLE|VIEW|(?:UNIQUE )?INDEX) (\w+).*?;$", text, re.M | re.S)
    return {match[1]: match[0] for match in found}


def tables() -> dict[str, str]:
    """In an order in which each follows those that it refers to."""
    return _statements(
        *(f"tables/{part}.sql" for part in ("core", "loans", "evaluation", "classification"))
    )


def views() -> dict[str, str]:
    return _statements(*(f"views/{part}.sql" for part in ("evaluation", "loans", "classification")))


def indexes() -> dict[str, str]:
    """For the published copy only: DuckDB scans faster than it would build them."""
    return _statements("indexes.sql")


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
