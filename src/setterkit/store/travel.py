"""A problem on its way to a worker: its files go along, and it arrives with a root of its own."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Any

from setterkit.execute.parcels import FileTree
from setterkit.store import languages
from setterkit.store.workspace import ProblemFiles


def carry_problem(thing: Any) -> Any:
    if not isinstance(thing, ProblemFiles):
        return NotImplemented
    root = thing.root
    # All of the shared folders goes, since a problem's code may read or include any file beside it.
    paths = [path for folder in ("validators", "gen", "checkers") for path in (root / folder).rglob("*")]
    files = {path.relative_to(root).as_posix(): path for path in (*paths, *thing.reference_dir.rglob("*"))}
    files[languages.FILE] = thing.workspace / languages.FILE
    tree = FileTree(tuple((name, path) for name, path in sorted(files.items()) if path.is_file()))
    return _arrived, (tree, {**vars(thing), "root": None, "workspace": None})


def _arrived(root: Path, fields: dict[str, Any]) -> ProblemFiles:
    return replace(ProblemFiles(**fields), root=root, workspace=root)
