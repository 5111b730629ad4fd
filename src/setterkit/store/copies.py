"""Writes an upload's clean copies: only inside their folder, and never over another file."""

from __future__ import annotations

import filecmp
import os
from collections.abc import Sequence
from pathlib import Path

from setterkit.base.atomic import write_new
from setterkit.base.errors import UsageError
from setterkit.store.entry_names import writable_name
from setterkit.store.pairing import ARCHIVE_SUFFIX, unwrapped
from setterkit.store.tests import StoredTest

Content = Path | bytes | None


def check_out_folder(out: Path) -> None:
    nearest = next(path for path in (out, *out.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise UsageError("this is not a folder; --out needs one", str(nearest))


def write_copies(out: Path, tests: Sequence[tuple[StoredTest, Content, Content]]) -> list[tuple[Path, ...]]:
    """For each test its input and answer, or None to leave one out. Returns where they are.

    A file that is there already must be the same as its copy; if one is not, nothing is written.
    """
    plan = [
        [(out / name, content) for name, content in zip(names, contents, strict=False) if content is not None]
        for names, (_, *contents) in zip(_names([test for test, _, _ in tests]), tests, strict=True)
    ]
    root = out.resolve()
    fresh = [(path, content) for files in plan for path, content in files if _is_new(path, content, root)]
    for path, content in fresh:
        write_new(path, content)
    return [tuple(path for path, _ in files) for files in plan]


def _names(tests: Sequence[StoredTest]) -> list[list[str]]:
    """The files' own names. A test that would clash with another goes to a folder of its own."""
    given = [[name for name in (test.file_name, test.answer_file_name) if name] for test in tests]
    plain = iter(unwrapped([_plain(name) for names in given for name in names]))
    files: set[str] = set()
    folders: set[str] = set()
    clashes = 1
    result = []
    for names in given:
        wanted = chosen = [next(plain) for _ in names]
        while any(
            name.casefold() in files or name.casefold() in folders or files & _above(name) for name in chosen
        ):
            clashes += 1
            chosen = [f"copy~{clashes}/{name}" for name in wanted]
        files.update(name.casefold() for name in chosen)
        folders.update(*map(_above, chosen))
        result.append(chosen)
    return result


def _plain(name: str) -> str:
    """A folder is not named like the archive that it came from."""
    *folders, file = name.split("/")
    return writable_name("/".join([*(ARCHIVE_SUFFIX.sub("", folder) for folder in folders), file]))


def _above(name: str) -> set[str]:
    parts = name.casefold().split("/")
    return {"/".join(parts[:depth]) for depth in range(1, len(parts))}


def _is_new(path: Path, content: Path | bytes, root: Path) -> bool:
    hint = "tk overwrites nothing: give --out a new or empty folder"
    if not Path(os.path.realpath(path)).is_relative_to(root):
        raise UsageError("a link leads from here to outside --out", str(path), hint=hint)
    check_out_folder(path.parent)
    if not os.path.lexists(path):
        return True
    if path.is_file() and (
        filecmp.cmp(path, content, shallow=False)
        if isinstance(content, Path)
        else path.read_bytes() == content
    ):
        return False
    raise UsageError("this file exists, and differs from the clean copy", str(path), hint=hint)
