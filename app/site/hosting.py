"""What a site on a public server needs: links that work under a prefix, and no local path."""

import sqlite3
from typing import Any

from datasette import NotFound
from datasette.url_builder import Urls
from datasette.utils import PrefixedUrlString

# These pages of Datasette's name the database's file, or the installation's.
PRIVATE_PAGES = r"^/-/(databases|threads)(\.json)?$"


async def private_page() -> None:
    raise NotFound("404")


def without_paths(action: int, name: str | None, *details: object) -> int:
    """An authorizer for SQLite. Datasette asks for the list of files too, and takes none."""
    names_files = action == sqlite3.SQLITE_PRAGMA and (name or "").lower() == "database_list"
    return sqlite3.SQLITE_IGNORE if names_files else sqlite3.SQLITE_OK


class _PrefixedOnce(Urls):  # type: ignore[misc]
    def path(self, path: str, format: str | None = None) -> Any:
        is_prefixed = path.startswith(self.ds.setting("base_url"))
        return super().path(PrefixedUrlString(path) if is_prefixed else path, format)


def prefix_once(datasette: Any) -> None:
    """Datasette builds facets, sorts and downloads from the request's path, which has the prefix
    already, and adds it again. It has no hook for its links, so its class is extended.
    """
    if datasette.setting("base_url") != "/" and not isinstance(datasette.urls, _PrefixedOnce):
        urls = property(_PrefixedOnce)
        datasette.__class__ = type("Datasette", (type(datasette),), {"urls": urls})
