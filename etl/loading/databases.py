"""Writing the DuckDB database, and its SQLite copy for Datasette."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import duckdb
import polars as pl
from adbc_driver_sqlite import dbapi as sqlite

from loanscope import sql
from loanscope.cldf.errors import InputError

_LONG_VIEWS = (
    "form_verdicts",
    "variety_neighbours",
    "lexical_similarity",
    "contact_shift",
    "geography_residuals",
)
_ROWS_AT_ONCE, _BATCHES_AHEAD = 100_000, 24
# The copy is in no use until it is whole, so it needs no journal. DuckDB has checked its rows.
_PRAGMAS = (
    "ignore_check_constraints = ON",
    "journal_mode = OFF",
    "synchronous = OFF",
    "cache_size = -200000",
)


class Databases(ExitStack):
    """Replaces loanscope's tables and views in a DuckDB file, and leaves all else in it alone.

    Only ours are copied to SQLite, which gets published. Rows are written on a thread of their
    own, while the analyses go on.
    """

    def __init__(self, path: Path, copy: Path, earlier: Mapping[str, Iterable[str]]) -> None:
        super().__init__()
        self._path, self._copy_path, self._earlier = path, copy, earlier
        self._waiting: dict[str, list[pl.DataFrame]] = defaultdict(list)
        self._writing: deque[Future[None]] = deque()
        self._rows = Counter(dict.fromkeys(sql.tables(), 0))

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            self._duckdb = opened.enter_context(duckdb.connect(self._path))
            self._duckdb.execute("SET autoinstall_known_extensions = false")
            self._replace_schema()
            copy = opened.enter_context(sqlite.connect(str(self._copy_path), autocommit=True))
            self._copy = opened.enter_context(copy.cursor())
            schema = sql.tables() | sql.indexes() | sql.views()
            for statement in (*(f"PRAGMA {pragma}" for pragma in _PRAGMAS), *schema.values()):
                self._copy.execute(statement)
                self._copy.fetchall()
            self._writer = ThreadPoolExecutor(1)
            opened.callback(self._writer.shutdown, cancel_futures=True)
            self.enter_context(opened.pop_all())
        return self

    def _replace_schema(self) -> None:
        try:
            for kind in ("view", "table"):
                for name in reversed(list(self._earlier.get(kind + "s", ()))):
                    self._duckdb.execute(f"DROP {kind} IF EXISTS {sql.quoted(name)}")
            self._duckdb.execute("\n".join((sql.tables() | sql.views()).values()))
        except duckdb.CatalogException as error:
            message = f"Something that you added to {self._path.name} is in the way. {error}"
            raise InputError(message) from error

    def add(self, tables: Mapping[str, pl.DataFrame]) -> None:
        """Columns that a table does not have are ignored."""
        for name, frame in tables.items():
            assert name in self._rows, f"no table {name} is defined"
            self._waiting[name].append(frame)
        if sum(len(frame) for frames in self._waiting.values() for frame in frames) > _ROWS_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        self._writing.append(self._writer.submit(self._write, self._waiting))
        self._waiting = defaultdict(list)
        while self._writing and (self._writing[0].done() or len(self._writing) > _BATCHES_AHEAD):
            self._writing.popleft().result()

    def _write(self, tables: Mapping[str, list[pl.DataFrame]]) -> None:
        for name in self._rows:  # in the order of their foreign keys
            if frames := [frame for frame in tables.get(name, []) if len(frame)]:
                rows = pl.concat(frames, how="diagonal_relaxed")
                columns = [column for column in self._duckdb.table(name).columns if column in rows]
                self._duckdb.register("new_rows", rows.select(columns))
                self._duckdb.execute(f"INSERT INTO {name} BY NAME FROM new_rows")
                self._duckdb.unregister("new_rows")
                added = self._duckdb.sql(f"FROM {name} OFFSET {self._rows[name]}")
                self._copy.adbc_ingest(name, added.to_arrow_reader(100_000), mode="append")
                self._rows[name] += len(rows)

    def view_rows(self) -> dict[str, int]:
        """Of the views that SQLite could not count while a page waits. Call it after `finish`."""
        return {name: len(self._duckdb.view(name)) for name in _LONG_VIEWS}

    def finish(self) -> dict[str, int]:
        """Wait until all is on disk. Returns the number of rows in each table."""
        self.flush()
        for batch in self._writing:
            batch.result()
        self._copy.execute("ANALYZE")
        self._duckdb.execute("CHECKPOINT")  # closing would too, but hides a failure
        return dict(self._rows)
