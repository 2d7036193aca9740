from pathlib import Path

import click

from loanscope.cli.build import summarise
from loanscope.cli.options import FILE, PATH
from loanscope.cli.output import progress


@click.command("update")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option(
    "--labels",
    multiple=True,
    type=FILE,
    help="A marked review sheet, a table of decisions, or an export edited in EDICTOR.",
)
def command(folder: Path, labels: tuple[Path, ...]) -> None:
    """Bring a result up to date with your decisions. The source is not read again."""
    notes: list[str] = []
    with progress() as report:
        from loanscope.pipeline import update

        update(folder, labels=labels, progress=report, note=notes.append)
    summarise(folder, notes)
