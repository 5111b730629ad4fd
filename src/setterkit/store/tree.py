"""A set of files that is yet to be written, and the ways to write it. Nothing here overwrites."""

from __future__ import annotations

import filecmp
import os
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from setterkit.base import atomic
from setterkit.base.atomic import drafting, move_new
from setterkit.base.errors import UsageError


@dataclass(frozen=True)
class Script:
    """A file that must be executable."""

    data: bytes


@dataclass(frozen=True)
class Link:
    """A relative link to another file of the tree; a copy in an archive, and where the system has
    no links.
    """

    target: str
    content: bytes | Path


Content = bytes | Path | Script | Link
Tree = Mapping[str, Content]  # by relative path, with forward slashes; one at the end means a folder


def refuse_existing(root: Path, names: Iterable[str], hint: str) -> None:
    for name in names:
        if os.path.lexists(root / name):
            raise UsageError("this exists already, and tk overwrites nothing", name, hint=hint)


def add_files(root: Path, tree: Tree) -> None:
    """All of them, or none."""
    for name in tree:
        _require_folders(root / name)
    with atomic.adding(root) as draft:
        write_tree(draft, tree)


def write_tree(draft: Path, tree: Tree) -> None:
    for name, content in tree.items():
        path = draft / name
        (path if name.endswith("/") else path.parent).mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            continue
        if isinstance(content, Link):
            try:
                path.symlink_to(content.target)
                continue
            except OSError:
                content = content.content
        with path.open("xb") as file:
            if isinstance(content, Path):
                with content.open("rb") as source:
                    shutil.copyfileobj(source, file)
            else:
                file.write(content.data if isinstance(content, Script) else content)
        if isinstance(content, Script):
            path.chmod(0o755)


def _require_folders(path: Path) -> None:
    if blocker := next((each for each in path.parents if os.path.lexists(each) and not each.is_dir()), None):
        raise UsageError("this is a file; a folder is needed here", str(blocker))


def write_package(target: Path, tree: Tree) -> None:
    """A new folder, or a new archive if the name ends in .zip."""
    with placing(target) as draft:
        (_write_zip if target.suffix.lower() == ".zip" else write_tree)(draft, tree)


@contextmanager
def placing(target: Path) -> Iterator[Path]:
    """What the block writes at the draft's path appears whole or not at all. The same may be there."""
    _require_folders(target)
    with drafting(target) as draft:
        yield draft
        if target.is_dir() and not target.is_symlink() and not any(target.iterdir()):
            target.rmdir()
        if not os.path.lexists(target):
            move_new(draft, target)
        elif not _same(draft, target):
            message = "this exists already and differs, and tk overwrites nothing"
            raise UsageError(message, str(target), hint="delete it, or give another --out")


def _same(first: Path, second: Path) -> bool:
    if first.is_dir() and second.is_dir():
        names = sorted(os.listdir(first))
        return names == sorted(os.listdir(second)) and all(
            _same(first / name, second / name) for name in names
        )
    return first.is_file() and second.is_file() and filecmp.cmp(first, second, shallow=False)


def _write_zip(path: Path, tree: Tree) -> None:
    """No date, owner or system enters the archive, so the same files give the same bytes."""
    with zipfile.ZipFile(path, "x") as archive:
        for name, item in tree.items():
            content = item.content if isinstance(item, Link) else item
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.compress_type = 3, zipfile.ZIP_DEFLATED
            mode = 0o40755 if name.endswith("/") else 0o100755 if isinstance(content, Script) else 0o100644
            entry.external_attr = mode << 16
            if isinstance(content, Path):
                entry.file_size = content.stat().st_size
                with content.open("rb") as source, archive.open(entry, "w") as file:
                    shutil.copyfileobj(source, file)
            else:
                archive.writestr(entry, content.data if isinstance(content, Script) else content)
