"""What a YAML file holds, and on which lines. A cached one is used without importing PyYAML."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from setterkit.base.errors import SpecError

Place = tuple[str | int, ...]


@dataclass(frozen=True)
class Document:
    data: Any
    source: str
    lines: dict[Place, int]

    def line(self, *path: str | int) -> int:
        """The line of a key or list item, or of the nearest thing around it."""
        while path and path not in self.lines:
            path = path[:-1]
        return self.lines.get(path, 1)

    def at(self, path: Place) -> Any:
        value = self.data
        for key in path:
            value = value[key]
        return value

    def error(self, path: Place, message: str, hint: str | None = None) -> SpecError:
        return SpecError(message, self.source, self.line(*path), hint)
