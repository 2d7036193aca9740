"""The site: a Datasette plugin that draws its pages and figures on the server.

Its hooks act only on a database that Datasette's metadata names as loanscope's.
"""

import sqlite3
import threading
from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import Any

from pluggy import HookimplMarker

from loanscope.site import functions, hosting, routes
from loanscope.site.errors import error_page
from loanscope.site.tables import names
from loanscope.site.tables.contents import FIRST_FILTERS, MAIN_TABLES
from loanscope.site.tables.wrapper import wrap

hookimpl = HookimplMarker("datasette")  # as `datasette.hookimpl`, but with types

# A bound on what one visitor's query may build in memory.
_LONGEST_VALUE = 1_000_000


def _database(datasette: Any) -> Any:
    config = datasette.plugin_config("loanscope") or {}
    return datasette.databases.get(config.get("database"))


@hookimpl
def register_routes(datasette: Any) -> list[tuple[str, Any]]:
    database = _database(datasette)
    return (
        [(hosting.PRIVATE_PAGES, hosting.private_page), *routes.routes(database)]
        if database
        else []
    )


@hookimpl
def prepare_connection(conn: sqlite3.Connection, database: str, datasette: Any) -> None:
    ours = _database(datasette)
    if ours and ours.name == database:
        conn.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        conn.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        conn.set_authorizer(hosting.without_paths)
        functions.register(conn, Path(ours.path))


@hookimpl
def startup(datasette: Any) -> None:
    if database := _database(datasette):
        # Load the kernels while the visitor reads the first page.
        timer = threading.Timer(1, functions.warm_up, [Path(database.path)])
        timer.daemon = True
        timer.start()


@hookimpl
def render_cell(value: Any, column: str, database: str, datasette: Any) -> Any:
    ours = _database(datasette)
    return names.cell(datasette, ours, column, value) if ours and ours.name == database else None


@hookimpl
def asgi_wrapper(datasette: Any) -> Any:
    if not (database := _database(datasette)):
        return lambda app: app
    hosting.prefix_once(datasette)
    return lambda app: wrap(app, datasette, database)


@hookimpl(wrapper=True)
def handle_exception(
    datasette: Any, request: Any, exception: Exception
) -> Generator[None, Any, Any]:
    """In place of Datasette's own, which prints a traceback for a mistyped address."""
    handlers = yield
    return (
        [partial(error_page, datasette, request, exception)] if _database(datasette) else handlers
    )


@hookimpl
def extra_template_vars(datasette: Any, database: str | None) -> dict[str, Any]:
    ours = _database(datasette)
    if not ours or ours.name != database:
        return {}
    tables = {
        "name_facets": partial(names.name_facets, ours),
        "main_tables": MAIN_TABLES,
        "first_filters": FIRST_FILTERS,
    }
    return routes.page_helpers(datasette, ours.name) | tables


@hookimpl
def extra_css_urls(datasette: Any, database: str | None) -> list[str]:
    ours = _database(datasette)
    return [datasette.urls.path("-/loanscope/tables.css")] if ours and ours.name == database else []


@hookimpl
def menu_links(datasette: Any) -> list[dict[str, str]]:
    pages = routes.MENU.items() if _database(datasette) else ()
    return [
        {"href": datasette.urls.path(path.lstrip("/")), "label": label} for path, label in pages
    ]
