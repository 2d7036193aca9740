"""Printing a benchmark's tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from loanscope.cli.output import print_table

Row = list[object]


def print_tables(headers: Mapping[Callable[[], Iterable[Row]], Sequence[str]]) -> None:
    """Each function gives the rows that go under its header."""
    for rows, header in headers.items():
        print_table(header, rows())
        print(flush=True)
