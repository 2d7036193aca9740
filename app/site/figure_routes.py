"""The addresses of the figures: descriptions for the page, files for print, and the scripts."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from datasette import NotFound, Response

from loanscope.figures import printing
from loanscope.figures.catalogue import FIGURES
from loanscope.figures.figure import PRINT_WIDTH, Drawn
from loanscope.figures.printer import Printer
from loanscope.figures.spec import VEGA_LITE, Spec
from loanscope.figures.units import DEFAULT_CLASSIFICATION
from loanscope.site.visit import Visit

Visiting = Callable[[Any, Callable[[Visit], Any]], Awaitable[Any]]

_NARROWEST, _WIDEST = 260, 6_000
_STATIC = {"css": "text/css", "js": "text/javascript"}
_PRINTER = Printer()
_SCRIPTS: dict[str, bytes] = {}


def figure_routes(visiting: Visiting) -> dict[str, Any]:
    async def description(datasette: Any, request: Any) -> Any:
        text = await visiting(request, _for_page)
        return Response(text, content_type="application/json; charset=utf-8")

    async def download(datasette: Any, request: Any) -> Any:
        kind = request.url_vars["ending"]
        stem, described = await visiting(request, _for_print)
        content = await asyncio.wrap_future(_PRINTER.submit(printing.printed, described, kind))
        headers = {"content-disposition": _attachment(f"{stem}.{kind}")}
        return Response(content, content_type=printing.MEDIA_TYPES[kind], headers=headers)

    return {
        r"/figure/(?P<figure>[a-z-]+)\.json": description,
        rf"/figure/(?P<figure>[a-z-]+)\.(?P<ending>{'|'.join(printing.MEDIA_TYPES)})": download,
        r"/-/loanscope/figures\.(?P<ending>css|js)": _static,
        r"/-/loanscope/vega\.js": _vega,
    }


def _drawn(visit: Visit) -> Drawn:
    if visit.choices["figure"] not in FIGURES:
        raise NotFound("There is no such figure.")
    usual = {k: v for k, v in DEFAULT_CLASSIFICATION.items() if k not in visit.choices}
    drawn: Drawn | None = FIGURES[visit.choices["figure"]].draw(visit, **usual)
    if not drawn:
        raise NotFound("The dataset has nothing to show for these choices.")
    return drawn


def _for_page(visit: Visit) -> str:
    try:
        width = min(max(int(visit.choices["width"]), _NARROWEST), _WIDEST)
    except (KeyError, ValueError):
        width = PRINT_WIDTH
    described = _drawn(visit).for_page(visit.connection, width)
    return json.dumps(described, ensure_ascii=False, separators=(",", ":"))


def _for_print(visit: Visit) -> tuple[str, Spec]:
    drawn = _drawn(visit)
    return drawn.stem, drawn.for_print(visit.connection)


def _attachment(name: str) -> str:
    """A header holds only ASCII, so the full name is given encoded (RFC 6266)."""
    plain = name.encode("ascii", "ignore").decode()
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"


async def _static(datasette: Any, request: Any) -> Any:
    ending = request.url_vars["ending"]
    path = Path(__file__).parent / "static" / f"figures.{ending}"
    return Response(path.read_bytes(), content_type=f"{_STATIC[ending]}; charset=utf-8")


async def _vega(datasette: Any, request: Any) -> Any:
    """It is large and takes a second to put together, so a browser keeps it until an upgrade."""
    tag = f'"{version("vl-convert-python")}-{VEGA_LITE}"'
    headers = {"etag": tag, "cache-control": "no-cache"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(b"", status=304, headers=headers)
    if tag not in _SCRIPTS:
        _SCRIPTS[tag] = await asyncio.wrap_future(_PRINTER.submit(printing.browser_script))
    return Response(_SCRIPTS[tag], content_type=f"{_STATIC['js']}; charset=utf-8", headers=headers)
