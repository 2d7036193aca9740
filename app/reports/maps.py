"""What a result's maps lack."""

import sqlite3
from collections.abc import Iterator

from loanscope.reports.wording import counted, some


def map_notes(connection: sqlite3.Connection) -> Iterator[str]:
    region = connection.execute("SELECT background FROM map_region").fetchone()
    if region is None:
        return
    if region[0] == "none":
        yield (
            "The maps have no coasts or borders: Natural Earth could not be downloaded. Build "
            "again when online, or give outlines with --places."
        )
    query = "SELECT name FROM varieties WHERE latitude IS NULL OR longitude IS NULL ORDER BY name"
    if names := [name for (name,) in connection.execute(query)]:
        unplaced = counted(len(names), "variety", "varieties")
        yield f"The maps leave out {unplaced} without coordinates: {some(names)}."
