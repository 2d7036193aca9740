"""What a user can say about how a file is to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    rows: Literal["forms", "varieties", "concepts"] | None = None
    sheet: str | None = None
    encoding: str | None = None
    families: Path | None = None
    xsampa: bool = False
    profile: Path | None = None
    labels: Path | None = None
