"""The record of bad input that does not stop a build."""

from typing import Literal

import polars as pl

Kind = Literal["corrected", "skipped", "doubtful", "assumed"]
_COLUMNS = dict.fromkeys(("location", "value", "message", "kind"), pl.String)


class Problems:
    """Collects all that was corrected, skipped, not understood or assumed."""

    def __init__(self) -> None:
        self._frames = [pl.DataFrame(schema=_COLUMNS)]
        self._rows: list[tuple[str, str | None, str, str]] = []

    def add(self, kind: Kind, location: str, value: str | None, message: str) -> None:
        self._rows.append((location, value, message, kind))

    def add_rows(self, kind: Kind, rows: pl.DataFrame, value: str, message: str | pl.Expr) -> None:
        """One problem for each of `rows`, which have a `location` and the column `value`."""
        text = pl.lit(message) if isinstance(message, str) else message
        found = rows.with_columns(value=pl.col(value), message=text, kind=pl.lit(kind))
        self._frames.append(found.select(pl.col(*_COLUMNS).cast(pl.String)))

    def frame(self) -> pl.DataFrame:
        rows = pl.DataFrame(self._rows, schema=_COLUMNS, orient="row")
        return pl.concat([rows, *self._frames])
