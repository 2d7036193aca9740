import click

from loanscope.cli.output import print_table


@click.command("compare")
@click.argument("words", nargs=2, metavar="WORD WORD")
@click.option("--xsampa", is_flag=True, help="The words are in X-SAMPA.")
def command(words: tuple[str, str], xsampa: bool) -> None:
    """Show every distance between two transcriptions, with the alignment."""
    from rich.cells import cell_len, set_cell_size

    from loanscope.comparing import compare, unknown_symbols
    from loanscope.sounds.xsampa import to_ipa

    a, b = (to_ipa(word) if xsampa else word for word in words)
    rows = []
    for found in compare(a, b):
        upper, lower = found.alignment_a.split(), found.alignment_b.split()
        widths = [max(cell_len(x), cell_len(y)) for x, y in zip(upper, lower, strict=True)]
        first, second = (" ".join(map(set_cell_size, row, widths)) for row in (upper, lower))
        rows += [(found.measure, f"{found.distance:.5f}", first), ("", "", second)]
    print_table(("measure", "distance", "alignment"), rows)
    if unknown := unknown_symbols(a, b):
        click.echo(
            f"No sound model knows {' '.join(unknown)}. For X-SAMPA, give --xsampa.", err=True
        )
