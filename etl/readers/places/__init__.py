"""A file of places and outlines: KML, GeoJSON or a table."""
