"""From a file of places to the varieties' coordinates, and to a map's outlines."""
