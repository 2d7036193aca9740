"""KML and KMZ, as Google Earth, My Maps, QGIS and Gabmap write them."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.etl.readers.grid import DAMAGED_ZIP
from loanscope.etl.readers.limits import open_member
from loanscope.etl.readers.places.features import MAX_BYTES, Feature, Point, course, require_within


def read_kmz(path: Path, problems: Problems) -> Iterator[Feature]:
    """Every KML file in it. Photographs and icons are not unpacked."""
    try:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if _is_kml(entry.filename)]
            require_within(path, sum(e.file_size for e in entries), MAX_BYTES, "bytes of KML")
            contents = {}
            for entry in entries:
                with open_member(archive, entry.filename) as file:
                    contents[entry.filename] = file.read(MAX_BYTES)
    except DAMAGED_ZIP as error:
        raise InputError(f"{path} is not a whole KMZ file: {error}. Save it anew.") from error
    for member, content in contents.items():
        name = path.name if len(contents) == 1 else f"{path.name}, {member}"
        yield from _features(content, name, problems)


def _is_kml(member: str) -> bool:
    return member.lower().endswith(".kml") and not member.startswith("__MACOSX/")


def read_kml(path: Path, problems: Problems) -> Iterator[Feature]:
    return _features(path.read_bytes(), path.name, problems)


def _features(content: bytes, name: str, problems: Problems) -> Iterator[Feature]:
    root = _parse(content, name)
    for link in root.iter("{*}NetworkLink"):
        message = (
            "a link to another file is not followed; "
            "in My Maps, export without “Keep data up to date”"
        )
        problems.add("skipped", f"{name}, line {link.sourceline}", None, message)
    for number, placemark in enumerate(root.iter("{*}Placemark"), 1):
        location = f"{name}, line {placemark.sourceline}, placemark {number}"
        feature = Feature(location, _fields(placemark))
        try:
            _add_geometry(feature, placemark)
        except (ValueError, LookupError):
            message = "the coordinates are not written as longitude,latitude"
            problems.add("skipped", location, None, message, private=feature.fields["name"])
        else:
            yield feature


def _parse(content: bytes, name: str) -> Any:
    # Recovering lets an undeclared prefix pass, which some GIS programs write. Worse is refused.
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, recover=True
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError:
        root = None
    if faults := parser.error_log.filter_from_fatals():
        first = faults[0]
        raise InputError(f"{name}, line {first.line}: not valid KML: {first.message.strip()}.")
    if root is None:
        raise InputError(f"{name} is empty.")
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        raise InputError(
            f"{name}, line {entity.getparent().sourceline}: the entity {entity.text} is not "
            "expanded. Write its text in its place."
        )
    return root


def _fields(placemark: Any) -> dict[str, str]:
    """QGIS and My Maps keep a layer's columns as extended data. Descriptions are never read."""
    fields = {"name": placemark.findtext("{*}name", "").strip()}
    for data in placemark.iter("{*}Data", "{*}SimpleData"):
        title, text = data.get("name", ""), data.findtext("{*}value") or data.text or ""
        fields[title] = fields.get(title) or text.strip()
    return fields


def _add_geometry(feature: Feature, placemark: Any) -> None:
    for point in placemark.iter("{*}Point"):
        [position] = _positions(point)
        feature.points.append(Point(position[0], position[1]))
    for line in placemark.iter("{*}LineString", "{*}LinearRing"):
        if not line.getparent().tag.endswith("BoundaryIs"):
            feature.lines.append(course(_positions(line)))
    for polygon in placemark.iter("{*}Polygon"):
        [outer] = polygon.findall("{*}outerBoundaryIs/{*}LinearRing")
        holes = polygon.findall("{*}innerBoundaryIs/{*}LinearRing")
        feature.polygons.append([course(_positions(ring)) for ring in (outer, *holes)])


def _positions(geometry: Any) -> list[list[str]]:
    text = " ".join(geometry.findtext("{*}coordinates", "").split())
    positions = [each.split(",") for each in text.replace(", ", ",").replace(" ,", ",").split()]
    if any(len(position) > 3 for position in positions):
        raise ValueError  # decimal commas
    return positions
