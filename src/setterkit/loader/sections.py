"""Places in a YAML document, so that each mistake gets its line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from setterkit.loader.document import Document, Place
from setterkit.loader.parse import KEYWORDS, NAME, ExprError
from setterkit.loader.rules import listed


@dataclass(frozen=True)
class Section:
    """A mapping that may have `values`, `require` and `check`: the problem, a subtask, or a plan's case."""

    document: Document
    path: Place

    @property
    def data(self) -> dict[str, Any]:
        data = self.document.data
        for key in self.path:
            data = data[key]
        return dict(data)

    def rules(self) -> dict[str, str]:
        """Each name, and the key of `values` that it is in."""
        keys: dict[str, str] = {}
        for key in self.data.get("values", {}):
            for name in key.replace(",", " ").split() or [key]:
                place = (*self.path, "values", key)
                if not re.fullmatch(NAME, name) or name in KEYWORDS:
                    hint = "give an array's bare name here, without [...]" if "[" in name else None
                    raise self.document.error(place, f"'{name}' cannot be a name", hint)
                if name in keys:
                    raise self.document.error(place, f"'{name}' has two rules", "keep one")
                keys[name] = key
        return keys


@contextmanager
def blame(document: Document, path: Place) -> Iterator[None]:
    """Gives a mistake in an expression its file and line."""
    try:
        yield
    except ExprError as error:
        raise document.error(path, str(error), error.hint) from None
    except RecursionError:
        raise document.error(path, "this is nested too deeply") from None


def each(data: dict[str, Any], path: Place, key: str) -> Iterator[tuple[Place, Any]]:
    """The items under a key that takes one item or a list, with their places."""
    for number, item in enumerate(listed(data.get(key, []))):
        yield (*path, key, number), item
