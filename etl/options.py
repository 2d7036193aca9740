"""What a user can say about how a file is to be read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from loanscope.cldf.errors import InputError

ROWS = ("forms", "varieties", "concepts")


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    rows: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    families: Path | None = None
    subset: Mapping[str, Sequence[str]] = field(default_factory=dict)
    xsampa: bool = False
    profile: Path | None = None
    labels: Sequence[Path] = ()

    def __post_init__(self) -> None:
        """From Python, a path may come as text, and a list of one as the thing itself."""
        if self.rows not in (None, *ROWS):
            raise InputError(f"rows must be one of {', '.join(ROWS)}, not {self.rows}.")
        self._settle(
            ignore=listed(self.ignore),
            keep=listed(self.keep),
            subset={column: listed(values) for column, values in self.subset.items()},
            families=self.families and existing(self.families),
            profile=self.profile and existing(self.profile),
            labels=tuple(map(existing, listed(self.labels))),
        )

    def _settle(self, **values: object) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    @property
    def kept_columns(self) -> tuple[str, ...]:
        """A spreadsheet's other columns may be private, so only these reach the dataset."""
        return (*self.keep, *self.subset)


def listed(values: Sequence[str | Path] | str | Path) -> tuple[str, ...]:
    return (str(values),) if isinstance(values, str | Path) else tuple(map(str, values))


def existing(path: str | Path) -> Path:
    if not Path(path).is_file():
        raise InputError(f"There is no file {path}.")
    return Path(path)
