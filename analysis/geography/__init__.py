"""The geography behind the maps: a region, its background and cells, and distances over it."""
