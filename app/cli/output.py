"""Printing. Users' text is never read as markup."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import click


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A spinner on a terminal, and a line for each stage in a log."""
    from rich.console import Console

    console = Console(stderr=True)
    if console.is_terminal:
        with console.status("Starting") as status:
            yield status.update
    else:
        yield lambda stage: click.echo(f"{stage} ...", err=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, which reads well in a terminal and can be pasted into notes."""
    from rich.cells import cell_len, set_cell_size

    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        click.echo("| " + " | ".join(map(set_cell_size, line, widths)) + " |")
