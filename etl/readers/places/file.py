"""Reading a file of places, in the format that its name gives."""

from itertools import islice
from pathlib import Path

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.etl.readers.places.features import (
    MAX_BYTES,
    MAX_CORNERS,
    MAX_FEATURES,
    Feature,
    require_within,
)
from loanscope.etl.readers.places.geojson import read_geojson
from loanscope.etl.readers.places.kml import read_kml, read_kmz
from loanscope.etl.readers.places.table import read_place_table

_READERS = {
    ".kml": read_kml,
    ".xml": read_kml,
    ".kmz": read_kmz,
    ".geojson": read_geojson,
    ".json": read_geojson,
}
_OTHER_FORMATS = (".shp", ".shx", ".dbf", ".gpkg", ".gpx", ".qgz", ".qgs", ".topojson", ".zip")


def read_features(path: Path, encoding: str | None, problems: Problems) -> list[Feature]:
    """`encoding` is for a table. KML and GeoJSON state their own."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS:
        raise InputError(
            f"{path}: --places reads KML, KMZ, GeoJSON and tables, but no {suffix} file. "
            "QGIS can export it as GeoJSON, in WGS 84 (EPSG:4326)."
        )
    if suffix != ".kmz":  # whose photographs do not count
        require_within(path, path.stat().st_size, MAX_BYTES, "bytes")
    if suffix in _READERS:
        found = _READERS[suffix](path, problems)
    else:
        found = read_place_table(path, encoding, problems)
    features = list(islice(found, MAX_FEATURES + 1))
    parts = sum(max(1, len(f.points) + len(f.lines) + len(f.polygons)) for f in features)
    require_within(path, parts, MAX_FEATURES, "places and outlines")
    require_within(path, sum(f.corners for f in features), MAX_CORNERS, "corners in its outlines")
    return features
