"""The varieties as named points: by their distances, and on the ground."""

import math

import numpy as np

from loanscope.figures import labels, spec, units
from loanscope.figures.figure import Figure, Sheet
from loanscope.figures.palette import INK, NEUTRAL
from loanscope.figures.spec import Row, Spec

_POSITIONS = f"""WITH {units.UNITS}
SELECT unit, name, x, y, z, cluster, language, family, latitude, longitude
FROM positions LEFT JOIN units USING (unit)
WHERE {units.OF_CLASSIFICATION}"""
_MARGIN = 0.12  # around the points, as a share of their span
_CROWD = 200


class _Plane:
    """A plot with one scale for both axes, so that what looks near is near."""

    def __init__(self, places: labels.Floats, sheet: Sheet, stretch: float = 1) -> None:
        """`stretch` is the length of a step across, in steps up."""
        self.width = sheet.width - spec.Y_AXIS - 2 * spec.PADDING - 4
        low, high = places.min(axis=0), places.max(axis=0)
        span = (high - low) * (stretch, 1) * (1 + 2 * _MARGIN)
        span = np.maximum(span, span.max() / 100 or 1)
        # Many names need room, and a wide plot must still fit a screen's height.
        is_wide = self.width > 800
        flattest, tallest = (
            0.8 if len(places) > 30 and not is_wide else 0.55,
            0.75 if is_wide else 1.1,
        )
        self.height = round(self.width * float(np.clip(span[1] / span[0], flattest, tallest)))
        size = np.array([self.width, self.height])
        reach = (span / size).max() * size / (stretch, 1) / 2
        self.low, self.high = (low + high) / 2 - reach, (low + high) / 2 + reach
        self.pixels = (places - self.low) / (2 * reach) * size * (1, -1) + (0, self.height)

    def axes(self, across: str, up: str, **labelled: Spec) -> Spec:
        """An empty layer that brings the axes."""
        channels = {}
        for side, (channel, title) in enumerate((("x", across), ("y", up))):
            domain = [float(self.low[side]), float(self.high[side])]
            ticks = {"tickCount": max(3, (self.width, self.height)[side] // 90)}
            axis = ticks | labelled.get(channel, {})
            scale = spec.number(channel, title, domain=domain, nice=False, zero=False)
            channels[channel] = scale | {"axis": axis}
        channels["y"]["axis"] |= {"minExtent": spec.Y_AXIS - 18}
        return spec.layer([], "point", None, **channels)

    def with_names(self, axes: Spec, points: list[Row], symbols: Spec, sheet: Sheet) -> Spec:
        found = labels.placed(self.pixels, [p["name"] for p in points], self.width, self.height)
        names = [points[label.point] | {"x": label.x, "y": label.y} for label in found]
        lines = [
            {key: points[label.point][key] for key in "xy"}
            | {"x2": label.line_end[0], "y2": label.line_end[1]}
            for label in found
            if label.line_end
        ]
        thin = {"color": NEUTRAL, "strokeWidth": 0.6}
        layers = [
            axes,
            spec.layer(lines, "rule", thin, x2={"field": "x2"}, y2={"field": "y2"}, **_AT),
            symbols,
            spec.layer(
                names,
                "text",
                {"fontSize": labels.SIZE, "baseline": "middle"},
                text={"field": "name"},
                tooltip=spec.TIP,
                **_AT,
            ),
        ]
        note = f"There is room for {len(names):,} of the {len(points):,} names."
        hint = "" if sheet.is_printed else " Zoom in for more, or point at a symbol."
        return {
            "width": self.width,
            "height": self.height,
            "layer": layers,
            "resolve": {"axis": {"x": "independent", "y": "independent"}},
            "description": note + hint if len(names) < len(points) else "",
        }

    def points(self, rows: list[Row], sheet: Sheet) -> list[Row]:
        return [
            units.described(row, sheet) | {"x": x, "y": y}
            for row, (x, y) in zip(rows, self.pixels.round(1).tolist(), strict=True)
        ]


_AT = {"x": spec.pixels("x"), "y": spec.pixels("y")}


def _mds(rows: list[Row], sheet: Sheet) -> Spec:
    plane = _Plane(np.array([(row["x"], row["y"]) for row in rows]), sheet)
    points = plane.points(rows, sheet)
    symbols = units.symbol_layer(rows, points, sheet, 70 if len(rows) < _CROWD else 40, _AT)
    axes = plane.axes("First dimension", "Second dimension")
    return plane.with_names(axes, points, symbols, sheet)


def _mds_colours(rows: list[Row]) -> list[str]:
    """The first dimension runs from blue to orange, and the second from dark to light."""
    places = np.array([(row["x"], row["y"]) for row in rows])
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    # One scale for both, or rounding errors in a flat dimension would show as colours.
    first, second = (0.5 + places / max(2 * np.abs(places).max(), 1e-6)).T[:, :, None]
    dark = (1 - first) * (0, 40, 140) + first * (140, 50, 0)
    light = (1 - first) * (110, 200, 255) + first * (255, 200, 40)
    mixed = ((1 - second) * dark + second * light).round().astype(np.uint8)
    return [f"#{colour.tobytes().hex()}" for colour in mixed]


def _map(rows: list[Row], sheet: Sheet) -> Spec:
    places = np.array([(row["longitude"], row["latitude"]) for row in rows])
    eastward = places[:, 0] % 360  # for a region that straddles the date line
    if np.ptp(eastward) < np.ptp(places[:, 0]) / 2:
        places[:, 0] = eastward
    plane = _Plane(places, sheet, max(0.2, math.cos(math.radians(places[:, 1].mean()))))
    points = [
        point | {"colour": colour}
        for point, colour in zip(plane.points(rows, sheet), _mds_colours(rows), strict=True)
    ]
    style = {
        "size": 110 if len(rows) < _CROWD else 45,
        "opacity": 1,
        "stroke": INK,
        "strokeWidth": 0.4,
    }
    symbols = spec.layer(points, "point", style, fill=spec.given("colour"), tooltip=spec.TIP, **_AT)
    axes = plane.axes(
        "Longitude",
        "Latitude",
        x={"labelExpr": "format(datum.value - (datum.value > 180 ? 360 : 0), '~f')"},
        y={"labelExpr": "abs(datum.value) > 90 ? '' : datum.label"},
    )
    return plane.with_names(axes, points, symbols, sheet)


FIGURES = (
    Figure(
        "mds",
        "Classical MDS of {classification}",
        _mds,
        _POSITIONS,
        key="Alike wordlists lie together.",
        choices=(units.MARKS,),
    ),
    Figure(
        "map",
        "Map in MDS colours of {classification}",
        _map,
        _POSITIONS + " AND latitude IS NOT NULL AND longitude IS NOT NULL",
        key="Alike wordlists have alike colours: the first dimension runs from blue to orange, "
        "and the second from dark to light.",
    ),
)
