"""A stage: one analysis, with what it needs and what it gives."""

import inspect
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import polars as pl

from loanscope.analysis.corpus import Corpus

Tables = dict[str, pl.DataFrame]
Value = TypeVar("Value")
# A stage yields rows as it has them, so that they are written while it works on.
Output = Generator[Tables, None, Value]
Work = Callable[..., Output[Any]]


@dataclass(frozen=True)
class Stage:
    title: str
    work: Work
    tables: Sequence[str]
    gives: str | None
    only_if: Callable[[Corpus], bool]

    @property
    def needs(self) -> list[str]:
        return list(inspect.signature(self.work).parameters)


def stage(
    title: str,
    tables: Sequence[str],
    gives: str | None = None,
    only_if: Callable[[Corpus], bool] = lambda corpus: True,
) -> Callable[[Work], Stage]:
    """Make a stage of a function, whose parameters name what it needs.

    It may yield rows for its `tables` and no others. What it returns reaches later stages under
    the name `gives`; if the stage is passed over, they get None.
    """
    return lambda work: Stage(title, work, tables, gives, only_if)


def run(
    stages: Sequence[Stage], known: dict[str, Any], progress: Callable[[str], None]
) -> Iterator[Tables]:
    """`known` has what the stages may need, and gains what they give."""
    for step in stages:
        value = None
        if step.only_if(known["corpus"]):
            progress(step.title)
            output = step.work(**{need: known[need] for need in step.needs})
            value = yield from _declared_only(step, output)
        if step.gives:
            known[step.gives] = value


def _declared_only(step: Stage, output: Output[Value]) -> Output[Value | None]:
    while True:
        try:
            tables = next(output)
        except StopIteration as finished:
            value: Value | None = finished.value
            return value
        undeclared = tables.keys() - set(step.tables)
        assert not undeclared, f"the stage “{step.title}” does not declare {undeclared}"
        yield tables


def with_keys(tables: Tables, **keys: str) -> Tables:
    """The same tables, with columns that say what their rows are of, such as the measure."""
    columns = {name: pl.lit(value) for name, value in keys.items()}
    return {name: table.with_columns(**columns) for name, table in tables.items()}
