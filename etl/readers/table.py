"""A spreadsheet or text table: choosing its sheet, and telling long from wide."""

from pathlib import Path

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems
from loanscope.cldf.wordlist import Wordlist
from loanscope.etl.options import ReadOptions
from loanscope.etl.readers.entries import from_entries
from loanscope.etl.readers.grid import Grid, read_grids
from loanscope.etl.readers.headers import blank_out, named_roles
from loanscope.etl.readers.long_table import NAME_COLUMNS, find_header, read_long
from loanscope.etl.readers.wide_table import read_wide


def read_table(path: Path, options: ReadOptions, problems: Problems) -> Wordlist:
    named = named_roles(options.columns)
    grid = _choose_sheet(read_grids(path, problems, options.encoding), options, problems)
    blank_out([grid], options.ignore)
    # A wide table has one column to name: that of its varieties, or of its concepts.
    is_long = options.rows == "forms" or set(named) not in (set(), {"variety"}, {"concept"})
    header = None if options.rows and not is_long else find_header(grid, named, is_long)
    if header:
        entries = read_long(grid, header, named, options.kept_columns, problems)
    elif is_long:
        first = ", ".join(max(grid.rows[:10], key=lambda row: len(row.cells)).cells[:12])
        raise InputError(
            f"{grid.name}: no row has headers for variety, concept and form; it starts with "
            f"{first}. {NAME_COLUMNS}. In a wide table, leave a column out with --ignore."
        )
    else:
        entries = read_wide(grid, options.rows, named, problems)
    wordlist = from_entries(entries, problems)
    wordlist.properties["dc:title"] = path.stem
    return wordlist


def _choose_sheet(grids: dict[str, Grid], options: ReadOptions, problems: Problems) -> Grid:
    if options.sheet:
        if options.sheet not in grids:
            raise InputError(f"--sheet: there is no {options.sheet}, only {', '.join(grids)}.")
        return grids[options.sheet]
    grid = max(grids.values(), key=lambda g: (g.visible, sum(len(row.cells) for row in g.rows)))
    for other in grids.values():
        if other is not grid:
            message = "only the largest visible sheet is read; --sheet chooses another"
            problems.add("assumed", other.name, None, message)
    return grid
