"""Printing a benchmark's tables."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence

from loanscope.cli.output import print_table

Row = list[object]


def print_tables(headers: Mapping[Callable[[], Iterable[Row]], Sequence[str]]) -> None:
    """Each function gives the rows that go under its header. The command may name some of them."""
    for rows, header in headers.items():
        if rows.__name__ in (sys.argv[1:] or [rows.__name__]):
            print_table(header, rows())
            print(flush=True)
