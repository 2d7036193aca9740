"""Latitudes and longitudes, as maps, GPS receivers and people write them."""

import re
import unicodedata

import polars as pl

from loanscope.cldf.problems import Problems
from loanscope.etl.cleaning import values

IS_PLACED = pl.col("latitude").is_not_null() & pl.col("longitude").is_not_null()
_NUMBER = r"\d+(?:\.\d*)?"
_ANGLE = re.compile(
    rf"""(?P<before>[NSEW]?)\s*(?P<sign>[-+]?)\s*
    (?P<degrees>(?:{_NUMBER}|\.\d+)(?:E[-+]?\d+)?)
    (?:[°:\s]+(?P<minutes>{_NUMBER})(?:[':\s]+(?P<seconds>{_NUMBER}))?)?
    [°'\s]*(?P<after>[NSEW]?)""",
    re.VERBOSE,
)
_MARKS = str.maketrans(
    {",": "."} | dict.fromkeys("−–", "-") | dict.fromkeys("º˚", "°") | dict.fromkeys('′″’”´"', "'")
)


def with_coordinates(varieties: pl.DataFrame, problems: Problems) -> pl.DataFrame:
    latitude = _angles(varieties["latitude"], "NS")
    latitude = pl.when(latitude.abs() <= 90).then(latitude)
    varieties = values.parse(
        varieties, "latitude", latitude, "degrees north or south, up to 90", problems
    )

    longitude = _angles(varieties["longitude"], "EW")
    # Maps of the Pacific count on eastwards, past 180.
    is_past = longitude.is_between(180, 360, closed="right")
    longitude = pl.when(is_past).then(longitude - 360).when(longitude.abs() <= 180).then(longitude)
    message = pl.format("read as {}", longitude.round(6))
    problems.add_rows("corrected", varieties.filter(is_past), "longitude", message)
    return values.parse(varieties, "longitude", longitude, "degrees east or west", problems)


def _angles(column: pl.Series, hemispheres: str) -> pl.Expr:
    angles = {text: angle(text, hemispheres) for text in column.drop_nulls()}
    return pl.col(column.name).replace_strict(angles, default=None, return_dtype=pl.Float64)


def angle(text: str, hemispheres: str) -> float | None:
    found = _ANGLE.fullmatch(unicodedata.normalize("NFKC", text.translate(_MARKS)).upper().strip())
    if not found or (side := found["before"] + found["after"]) not in ("", *hemispheres):
        return None
    degrees, minutes, seconds = (
        float(found[part] or 0) for part in ("degrees", "minutes", "seconds")
    )
    # Two decimal numbers in one cell are a latitude and a longitude, not degrees and minutes.
    if max(minutes, seconds) >= 60 or (found["minutes"] and "." in found["degrees"]):
        return None
    size = degrees + minutes / 60 + seconds / 3600
    return -size if found["sign"] == "-" or side in ("S", "W") else size
