"""A text file or workbook as rows of cells."""

import codecs
import csv
import io
import unicodedata
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import webencodings

from loanscope.cldf.errors import InputError
from loanscope.cldf.problems import Problems

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


class Row(NamedTuple):
    number: int
    cells: list[str]
    width: int = 0  # as written, with any empty cells at its end


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank, with their cells stripped and trailing empty ones dropped."""

    name: str
    rows: list[Row]
    visible: bool = True

    def place(self, row: int) -> str:
        return f"{self.name}, row {row}"


def read_bytes(path: Path) -> bytes:
    if path.suffix != ".zip":
        return path.read_bytes()
    try:
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if Path(name).name == path.stem]
            if not names:
                raise InputError(f"{path} holds no file {path.stem}. Unpack it first.")
            return archive.read(names[0])
    except zipfile.BadZipFile as error:
        raise InputError(f"{path} is a damaged zip file: {error}") from error


def read_text(path: Path, encoding: str | None = None) -> str:
    """A byte order mark decides the encoding; without one, it is `encoding` or UTF-8."""
    encoding = encoding or "utf-8"
    try:
        codec = webencodings.Encoding(encoding, codecs.lookup(encoding))
        text: str = webencodings.decode(read_bytes(path), codec, errors="strict")[0]
    except LookupError as error:
        raise InputError(f"--encoding {encoding} is not a known encoding.") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}, line {line}: the text is not {error.encoding}. Save the file as UTF-8, "
            "or name its encoding, as in --encoding cp1252."
        ) from error
    if "\0" in text:
        raise InputError(f"{path} is not {encoding} text. If it is UTF-16, give --encoding.")
    return text


def read_grids(
    path: Path, problems: Problems, encoding: str | None = None, delimiter: str | None = None
) -> dict[str, Grid]:
    """A grid for each sheet that is not blank. A text file is one sheet."""
    if path.suffix.lower() in WORKBOOKS:
        sheets, hidden = _sheets(path)
    else:
        text = read_text(path, encoding)
        hidden = []
        sheets = {"": list(_records(text, delimiter or _delimiter(text), path.name, problems))}
    grids = {}
    for sheet, rows in sheets.items():
        filled = [Row(n, kept, len(cells)) for n, cells, _ in rows if (kept := _stripped(cells))]
        if filled:
            name = f"{path.name}, sheet {sheet}" if sheet else path.name
            grids[sheet] = Grid(name, filled, sheet not in hidden)
    if not grids:
        raise InputError(f"{path} is empty.")
    return grids


def first_grid(
    path: Path, problems: Problems, encoding: str | None = None, delimiter: str | None = None
) -> Grid:
    return next(iter(read_grids(path, problems, encoding, delimiter).values()))


def _stripped(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def name_of(cell: str) -> str:
    """A variety's or concept's name, the same however its spaces and accents were typed."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def _sheets(path: Path) -> tuple[dict[str, list[Row]], list[str]]:
    """Each sheet's rows, and the names of the hidden sheets."""
    import fastexcel

    rows, hidden = {}, []
    try:
        book = fastexcel.read_excel(path)
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            cells = enumerate(sheet.to_polars().iter_rows(), 1)
            rows[name] = [Row(n, [cell or "" for cell in row]) for n, row in cells]
            hidden += [name] * (sheet.visible != "visible")
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{path} cannot be read as a workbook: {reason}") from error
    return rows, hidden


def _delimiter(text: str) -> str:
    """The mark that cuts the most lines into one same number of cells; tabs win a tie."""
    lines = [line for line in text[:1_000_000].splitlines() if line.strip()]
    lines = [line for line in lines if line[0] not in "#@"][:200] or lines
    if sum("\t" in line for line in lines) > len(lines) / 2:
        return "\t"

    def regularity(mark: str) -> tuple[int, int]:
        unquoted = ("".join(line.split('"')[::2]) for line in lines)
        widths = Counter(line.count(mark) for line in unquoted if mark in line)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max("\t;,", key=regularity)


def _records(text: str, delimiter: str, name: str, problems: Problems) -> Iterator[Row]:
    """Parse as CSV, but read a line with a stray quotation mark as if it had no quoting.

    One such mark would otherwise swallow the following rows. In Gabmap's tab-separated files,
    which have no quoting, it is X-SAMPA's stress mark.
    """
    lines = io.StringIO(text, newline=None).readlines()
    done = number = 0
    while done < len(lines):
        start = done
        rest = (lines[i] for i in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                spanned = [line.count(delimiter) for line in lines[done : start + reader.line_num]]
                if len(spanned) > 1 and min(spanned) == max(spanned) > 1:
                    raise csv.Error("whole rows between two stray quotation marks")
                done, number = start + reader.line_num, number + 1
                yield Row(number, cells)
            return
        except csv.Error:
            line, done, number = lines[done], done + 1, number + 1
            cells = [cell.strip() for cell in line.split(delimiter)]
            if delimiter != "\t" and '"' in line:
                message = "a quotation mark is not closed, so the row is read without quoting"
                problems.add("doubtful", f"{name}, row {number}", line.strip(), message)
            yield Row(number, [c[1:-1] if c[:1] == '"' == c[-1:] else c for c in cells])
