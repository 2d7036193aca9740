"""What the texts of one row mean."""

import re
from functools import lru_cache
from typing import NamedTuple

import polars as pl

from loanscope.etl.cleaning import values
from loanscope.etl.readers.grid import name_of
from loanscope.project.decisions.table import Decision


class Said(NamedTuple):
    is_loan: bool | None
    donor: str | None
    set_name: str | None


@lru_cache(maxsize=256)
def verdict(text: str) -> bool | None:
    answer: bool | None = pl.DataFrame({"text": [text]}).select(values.yes_or_no("text")).item()
    return answer


def said(row: Decision) -> tuple[Said, str | None]:
    """With what is wrong in the row, if anything."""
    return _said(row.borrowed, row.donor, row.cognate_set)


@lru_cache(maxsize=1 << 14)
def _said(borrowed: str, donor: str, cognate_set: str) -> tuple[Said, str | None]:
    is_loan, donor, fault = verdict(borrowed), name_of(donor).strip("-–—"), None
    if is_loan is None and borrowed:
        fault = f"borrowed is “{borrowed}”, and must be yes or no"
    elif donor and is_loan is False:
        fault = "it names a donor, and is taken as no loan all the same"
    elif donor:
        is_loan = True
    # A program that takes the column for numbers writes 12 as 12.0.
    name = re.sub(r"^(\d+)[.,]0$", r"\1", name_of(cognate_set))
    return Said(is_loan, donor if is_loan and donor else None, name or None), fault
