"""The table of import formats, and how a package is found."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.exchange.folder import Folder
from setterkit.exchange.formats.cms.read import read_task
from setterkit.exchange.formats.kattis.read.package import read_package
from setterkit.exchange.formats.polygon.read import read_polygon
from setterkit.exchange.incoming import Incoming, Site


@dataclass(frozen=True)
class Importer:
    marks: tuple[str, ...]  # a folder with any of these is such a package
    read: Callable[[Folder, Site], Incoming]


# A folder with the marks of several is read as the first.
READERS = {
    "Kattis": Importer(("problem.yaml", "data/secret"), read_package),
    "CMS": Importer(("task.yaml",), read_task),
    "Polygon": Importer(("problem.xml",), read_polygon),
}


def find_package(folder: Path, named: str) -> tuple[Folder, Importer]:
    """The folder itself, or the one package inside it."""

    def importer(path: Path) -> Importer | None:
        marked = (one for one in READERS.values() if any((path / mark).exists() for mark in one.marks))
        return next(marked, None)

    found: list[tuple[Path, Importer]] = []
    for paths in ([folder], folder.glob("*/"), folder.glob("*/*/")):
        found = found or [(path, one) for path in sorted(paths) if (one := importer(path))]
    if not found:
        marks = ", ".join(f"{one.marks[0]} ({name})" for name, one in READERS.items())
        hint = f"for plain tests, use 'tk new NAME --from {named}'"
        raise UsageError(f"this is not a package: it has none of {marks}", named, hint=hint)
    (root, reader), *others = found
    shown = f"{named}/{root.relative_to(folder).as_posix()}".removesuffix("/.")
    if others:
        hint = f"import one at a time, such as {shown}"
        raise UsageError(f"there are {len(found)} packages here", named, hint=hint)
    return Folder(root, shown), reader
