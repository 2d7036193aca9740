"""Writing the DuckDB database, and its SQLite copy for Datasette."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

import duckdb
import polars as pl
from adbc_driver_sqlite import dbapi as sqlite

from loanscope import sql
from loanscope.cldf.errors import InputError

_ROWS_AT_ONCE = 1_000_000


class Database:
    """Replaces loanscope's tables and views in a DuckDB file, and leaves all else in it alone."""

    def __init__(self, path: Path, earlier: Mapping[str, Iterable[str]]) -> None:
        self.connection = duckdb.connect(path, config={"autoinstall_known_extensions": False})
        self._waiting: dict[str, list[pl.DataFrame]] = defaultdict(list)
        try:
            for kind in ("view", "table"):
                for name in reversed(list(earlier.get(kind + "s", ()))):
                    self.connection.execute(f'DROP {kind} IF EXISTS "{name}"')
            self.connection.execute("\n".join([*sql.tables().values(), *sql.views().values()]))
        except duckdb.CatalogException as error:
            self.close()
            raise InputError(
                f"Something that you added to {path.name} is in the way. {error}"
            ) from error

    def add(self, tables: Mapping[str, pl.DataFrame]) -> None:
        """Columns that a table does not have are ignored."""
        for name, frame in tables.items():
            self._waiting[name].append(frame)
            if sum(map(len, self._waiting[name])) > _ROWS_AT_ONCE:
                self.flush()

    def flush(self) -> None:
        for name in sql.tables():
            if frames := [frame for frame in self._waiting.pop(name, []) if len(frame)]:
                rows = pl.concat(frames, how="diagonal_relaxed")
                columns = [
                    column for column in self.connection.table(name).columns if column in rows
                ]
                self.connection.register("new_rows", rows.select(columns))
                self.connection.execute(f"INSERT INTO {name} BY NAME FROM new_rows")
                self.connection.unregister("new_rows")
        assert not self._waiting, f"no table is defined for {list(self._waiting)}"

    def publish(self, path: Path) -> dict[str, int]:
        """Copy our tables and views, but not the user's, to SQLite. Returns the rows of each."""
        counts = {}
        with sqlite.connect(str(path), autocommit=True) as copy, copy.cursor() as cursor:
            # The file is in no use until it is whole, so it needs no journal.
            for pragma in (
                "journal_mode = OFF",
                "synchronous = OFF",
                "cache_size = -200000",
                "threads = 2",
                "analysis_limit = 0",
            ):
                cursor.execute(f"PRAGMA {pragma}")
                cursor.fetchall()
            for name, create in sql.tables().items():
                cursor.execute(create)
                rows = self.connection.table(name).to_arrow_reader(100_000)
                counts[name] = cursor.adbc_ingest(name, rows, mode="append")
            for statement in (*sql.indexes().values(), *sql.views().values(), "ANALYZE"):
                cursor.execute(statement)
        return counts

    def close(self) -> None:
        self.connection.close()
