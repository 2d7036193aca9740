"""Times every page together with its figures, through a real server: python -m benchmarks.pages

It builds the survey, wold and Dutch613, or takes result folders: survey=DIR wold=DIR Dutch613=DIR.
A time is that of a page's first request and then of each of its figures' descriptions, one after
the other. Drawing them is the browser's work, and is not counted.
"""

import html
import re
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx

import loanscope
from benchmarks.addresses import addresses
from benchmarks.timing import run, serving
from loanscope.cli.output import print_table
from loanscope.etl.references.downloads import cache_folder

TARGETS = {"survey": 300, "wold": 1_000, "Dutch613": 1_000}  # milliseconds
_WIDTH = "1088"  # of a figure on a screen of 1280 pixels
_SHOWN = 5


def built(scratch: Path) -> dict[str, Path]:
    gabmap = cache_folder() / "gabmap"
    sources: dict[str, list[str | Path]] = {
        "survey": ["mennecier"],
        "wold": [cache_folder() / "wold"],
        "Dutch613": [gabmap / "Dutch613.txt", "--places", gabmap / "Dutch613.kml"],
    }
    folders = {}
    for name, source in sources.items():
        if name == "survey" or Path(source[0]).exists():
            folders[name] = scratch / name
            run("build", *source, "-o", folders[name])
        else:
            print(f"Skipped {name}: there is no {source[0]}.")
    return folders


def parts(client: httpx.Client, address: str) -> dict[str, float]:
    """The milliseconds of the page, and of each figure."""
    page = client.get(address).raise_for_status()
    assert "timed out" not in page.text, address
    answers = {"page": page}
    for name, source in re.findall(r'<figure id="(.+?)".*? data-source="(.+?)"', page.text):
        description = httpx.URL(html.unescape(source)).copy_add_param("width", _WIDTH)
        answers[name] = client.get(description).raise_for_status()
    return {name: 1000 * answer.elapsed.total_seconds() for name, answer in answers.items()}


def times(folder: Path) -> dict[str, dict[str, float]]:
    wanted = dict.fromkeys(addresses(loanscope.open(folder)))
    with (
        serving(folder) as url,
        httpx.Client(base_url=url.partition("/?")[0], timeout=60) as client,
    ):
        client.get("/")
        time.sleep(4)  # a visitor reads the first page
        return {address: parts(client, address) for address in wanted}


def report(name: str, timed: dict[str, dict[str, float]]) -> None:
    totals = {address: sum(found.values()) for address, found in timed.items()}
    late = sum(total > TARGETS[name] for total in totals.values())
    print(
        f"{name}: {len(totals)} pages, median {median(totals.values()):.0f} ms, "
        f"{late} over {TARGETS[name]:,} ms"
    )
    slowest = sorted(totals, key=totals.__getitem__, reverse=True)[: max(_SHOWN, late)]
    rows = [
        (
            address,
            round(totals[address]),
            ", ".join(f"{k} {ms:.0f}" for k, ms in timed[address].items()),
        )
        for address in slowest
    ]
    print_table(("Slowest", "ms", "Of which"), rows)
    print(flush=True)


def main(arguments: list[str]) -> None:
    given = {name: Path(folder) for name, _, folder in (a.partition("=") for a in arguments)}
    if not given.keys() <= TARGETS.keys():
        sys.exit(__doc__)
    with TemporaryDirectory() as scratch:
        for name, folder in (given or built(Path(scratch))).items():
            report(name, times(folder))


if __name__ == "__main__":
    main(sys.argv[1:])
