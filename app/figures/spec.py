"""Pieces of Vega-Lite, as plain dictionaries.

Users' text goes only into data, titles and scale domains, never into an expression or a field's
name. On the page, a datum's `tip` shows on hover. A click follows its `link` (a page of the site)
or its `table` (one of Datasette's), or makes its `choose` ("name=value") the reader's choice.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from loanscope.figures.palette import FAINT, INK, PAPER, QUIET, Symbol

Row = dict[str, Any]
Spec = dict[str, Any]

VEGA_LITE = "6.4"
FONT_SIZE = 11
PADDING = 6
Y_AXIS = 50  # the width that a numeric axis takes at the left
TIP = {"field": "tip"}
FITTED = {"type": "fit-x", "contains": "padding"}

# These have the same widths, and vl-convert brings Liberation Sans along.
_FONT = "Arial, Liberation Sans, Helvetica, sans-serif"
# For a letter that its font lacks, print takes any other, so such text asks for a fuller one.
_FULLER_FONT = "DejaVu Sans, Noto Sans, Arial, Lucida Grande, Liberation Sans, sans-serif"
_BEYOND_LATIN = "[^ -ſ‐-‧−]"
_FULLER_WIDTH = 1.17
_TITLE_SIZE = 13


def font_of(text: str) -> Spec:
    """The font for the text that an expression gives."""
    return {"expr": f"test('{_BEYOND_LATIN}', {text}) ? '{_FULLER_FONT}' : '{_FONT}'"}


def font(text: str) -> str:
    return _FULLER_FONT if re.search(_BEYOND_LATIN, text) else _FONT


_CONFIG = {
    "font": _FONT,
    "aria": False,
    "view": {"stroke": None},
    "text": {"fontSize": FONT_SIZE, "color": INK, "font": font_of("datum.name")},
    "axisXQuantitative": {"labelFlush": False, "tickCount": {"expr": "ceil(width / 70)"}},
    "axis": {
        "labelFontSize": FONT_SIZE,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "labelLimit": 0,
        "labelFont": font_of("datum.label"),
        "gridColor": "#eeeeee",
        "domainColor": FAINT,
        "tickColor": FAINT,
    },
    "legend": {
        "orient": "bottom",
        "direction": "horizontal",
        "labelFontSize": FONT_SIZE,
        "titleFontWeight": "normal",
        "labelLimit": 0,
        "labelFont": font_of("datum.label"),
        "titleLimit": 0,
        "offset": 12,
        "symbolLimit": 0,
        "symbolOpacity": 1,
        "gradientThickness": 10,
        "layout": {"bottom": {"direction": "vertical", "anchor": "start", "margin": 6}},
    },
    "title": {"anchor": "start", "frame": "bounds", "offset": 10, "subtitleColor": QUIET},
}


def layer(rows: Sequence[Row], mark: str, style: Spec | None = None, **encoding: Any) -> Spec:
    return {"data": {"values": rows}, "mark": {"type": mark, **(style or {})}, "encoding": encoding}


def number(field: str, title: str | None = None, **scale: Any) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, "scale": scale}


def span(values: Sequence[float]) -> list[float]:
    """The ends of a ramp. From 0, the distances of unrelated languages would all look alike."""
    low, high = min(values, default=0), max(values, default=0)
    return [low, high] if low < high else [0, high or 1]


def unscaled(field: str) -> Spec:
    return {"field": field, "type": "quantitative", "scale": None}


def pixels(field: str) -> Spec:
    """A position that is already worked out, from the plot's top left corner."""
    return unscaled(field) | {"axis": None}


AT = {"x": pixels("x"), "y": pixels("y")}
ENDS = {"x2": {"field": "x2"}, "y2": {"field": "y2"}}
FROM_TO = AT | ENDS


def given(field: str) -> Spec:
    """A colour or shape that the row holds itself."""
    return {"field": field, "type": "nominal", "scale": None}


def keyed(field: str, values: Mapping[str, Any], legend: Spec | None) -> Spec:
    scale = {"domain": list(values), "range": list(values.values())}
    return {"field": field, "type": "nominal", "scale": scale, "legend": legend}


def legend(names: Iterable[str], width: float, title: str | None = None) -> Spec:
    """In as many columns as fit."""
    column = max(map(text_width, names), default=0) + 34
    return {"title": title, "columns": max(1, int(width // column))}


def symbols(field: str, of: Mapping[str, Symbol], key: Spec | None, paint: str = "fill") -> Spec:
    """The channels that give each value its symbol, under one legend."""
    return {
        paint: keyed(field, {name: symbol.colour for name, symbol in of.items()}, key),
        "shape": keyed(field, {name: symbol.shape for name, symbol in of.items()}, key),
    }


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A slightly generous guess, since only the program that draws the text can measure it."""
    return size * sum(map(_letter_width, text)) * (1 if font(text) == _FONT else _FULLER_WIDTH)


def _letter_width(letter: str) -> float:
    if unicodedata.combining(letter):
        return 0
    if letter in "fijlrtI .,:;'()-/":
        return 0.3
    if letter in "mwMW%" or unicodedata.east_asian_width(letter) in "WF":
        return 0.87 if letter.isascii() else 1
    return 0.71 if letter.isupper() else 0.56 if letter.isascii() else 0.64


def wrapped(text: str, width: float, size: float = FONT_SIZE) -> list[str]:
    lines: list[str] = []
    width /= 1 if font(text) == _FONT else _FULLER_WIDTH  # one word changes every line's font
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def finished(described: Spec, width: int, title: str = "", notes: Sequence[str] = ()) -> Spec:
    """A whole description. A drawing's `description` is a note that depends on its rows."""
    room = width - 2 * PADDING
    note = " ".join(filter(None, [described.pop("description", ""), *notes]))
    whole = {"background": PAPER, "padding": PADDING, "config": _CONFIG, **described}
    if title:
        lines = wrapped(title, room / 1.08, _TITLE_SIZE)  # bold letters are wider
        below: Spec = {"subtitle": wrapped(note, room), "subtitleFontSize": FONT_SIZE}
        below |= {"font": font(title), "subtitleFont": font(note)}
        whole["title"] = {"text": lines, "fontSize": _TITLE_SIZE, "subtitlePadding": 6, **below}
    elif note:
        plain = {"fontSize": FONT_SIZE, "fontWeight": "normal", "color": QUIET}
        whole["title"] = {"text": wrapped(note, room), **plain}
    return whole
