"""What a map may show behind its places."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

Shapes = NDArray[np.object_]  # shapely's geometries, in degrees


def _no_shapes() -> Shapes:
    return np.empty(0, dtype=object)


@dataclass(frozen=True, repr=False)
class Background:
    source: str = "none"  # of the land: "outlines", "Natural Earth" or "none"
    land: Shapes = field(default_factory=_no_shapes)
    lakes: Shapes = field(default_factory=_no_shapes)
    borders: Shapes = field(default_factory=_no_shapes)
    lines: Shapes = field(default_factory=_no_shapes)  # the user's own
