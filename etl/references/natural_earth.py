"""Natural Earth's land, lakes and borders at 1:50 million, which are in the public domain."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from loanscope.etl.references import downloads

_FILES = {
    "land": "naturalearth/ne_50m_land.json",
    "lakes": "naturalearth/ne_50m_lakes.json",
    "borders": "naturalearth/ne_50m_admin_0_boundary_lines_land.json",
}


def layer(name: str) -> NDArray[np.object_] | None:
    """Its polygons or lines, in degrees; or None if it cannot be downloaded."""
    path = downloads.fetch_if_possible(_FILES[name])
    return _shapes(path) if path else None


@lru_cache(maxsize=len(_FILES))
def _shapes(path: Path) -> NDArray[np.object_]:
    features = shapely.get_parts(shapely.from_geojson(path.read_bytes()))
    return np.asarray(shapely.get_parts(features))
