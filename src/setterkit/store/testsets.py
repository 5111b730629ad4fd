"""A generated test set and its manifest, replaced as a whole or not at all.

The new set is written in a hidden work folder, and then takes the old one's place in one step.
Where it cannot (Windows, or a folder that holds other files too) the files move one by one, the
old manifest first and the new one last; if that is cut short, this run or the next moves them back.
A file is tk's own only while it has the hash that the manifest gives for it.
"""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from setterkit.base.atomic import exchange, locked, move_new
from setterkit.base.errors import JuryError, UsageError
from setterkit.base.spool import Held, Spooled
from setterkit.store.entry_names import MANIFEST
from setterkit.store.pairing import natural_key

FORMAT = 1
Manifest = dict[str, Any]

_MAX_MANIFEST_BYTES = 64 << 20
_TEST_NAME = re.compile(r"\w[\w.+-]*")
_MOVE_IT = "tk deletes and overwrites only its own files: move this one away, or choose another --out"


def numbered(index: int, count: int) -> str:
    return str(index).zfill(max(3, len(str(count))))


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def parse_manifest(path: Path) -> Manifest | None:
    """None for a file that is missing, or is not a manifest of ours."""
    try:
        if not path.is_file() or path.stat().st_size > _MAX_MANIFEST_BYTES:
            return None
        manifest: Manifest = json.loads(path.read_bytes())
        ours = manifest["format"] == FORMAT and all(
            _TEST_NAME.fullmatch(test["name"]) and isinstance(test["sha256"], str)
            for test in manifest["tests"]
        )
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
    return manifest if ours else None


def read_manifest(folder: Path) -> Manifest | None:
    settle(folder)
    return parse_manifest(folder / MANIFEST)


def settle(folder: Path) -> None:
    """Waits for a replacement that is moving files, and undoes one that a kill cut short."""
    folder = folder.resolve()
    work = _work_folder(folder)
    if os.path.isdir(work / "old"):
        with locked(work):
            _clear(folder, work)


class SetDraft:
    """The next set of a folder. Threads may add different tests at once."""

    def __init__(self, folder: Path, work: Path, shown: Path) -> None:
        self._folder, self._work, self._shown = folder, work, shown
        self._new = work / "new"
        self._tests: dict[str, dict[str, Any]] = {}

    def add(
        self,
        name: str,
        input: Held | Path,
        answer: bytes | Path | None = None,
        *,
        family: str,
        subtasks: Sequence[str] = (),
        **more: Any,
    ) -> None:
        if not _TEST_NAME.fullmatch(name) or name in self._tests:
            raise ValueError(f"{name!r} cannot name a new test")
        digest = self._write(f"{name}.in", input)
        self._tests[name] = dict(name=name, family=family, subtasks=list(subtasks), sha256=digest, **more)
        if answer is not None:
            self.set_answer(name, answer)

    def set_answer(self, name: str, answer: bytes | Path) -> None:
        self._tests[name]["answer_sha256"] = self._write(f"{name}.out", answer)

    def commit(self, **keys: Any) -> Manifest:
        names = sorted(self._tests, key=natural_key)
        manifest = {"format": FORMAT, **keys, "tests": [self._tests[name] for name in names]}
        self._write(MANIFEST, json.dumps(manifest, indent=2).encode() + b"\n")
        own = _own_files(self._folder, self._shown)
        # Someone's 007.out would pass for the answer of a new 007.in, even if it is not overwritten.
        for name in (f"{name}{suffix}" for name in names for suffix in (".in", ".out")):
            if name not in own and os.path.lexists(self._folder / name):
                message = "tk did not write this file, and a new test needs its name"
                raise UsageError(message, str(self._shown / name), hint=_MOVE_IT)
        if not self._folder.exists():
            self._new.rename(self._folder)
        elif not self._swap_folders(own):
            self._move_files(own, list(_hashes(manifest)))
        return manifest

    def _write(self, name: str, content: Held | Path) -> str:
        try:
            if isinstance(content, Spooled):
                shutil.copyfile(content.path, self._new / name)
                return content.sha256
            if isinstance(content, Path):
                return file_hash(shutil.copyfile(content, self._new / name))
            (self._new / name).write_bytes(content)
            return hashlib.sha256(content).hexdigest()
        except OSError as error:
            message = f"cannot be written: {error.strerror}"
            raise JuryError(message, str(self._shown / name), hint="the folder is as it was") from None

    def _swap_folders(self, own: set[str]) -> bool:
        folder = self._folder
        if self._work.parent == folder or folder == Path.cwd() or set(os.listdir(folder)) - own:
            return False
        with contextlib.suppress(OSError):
            shutil.copymode(folder, self._new)
        if not exchange(self._new, folder):
            return False
        for name in set(os.listdir(self._new)) - own:  # someone saved it this very moment
            move_new(self._new / name, folder / name)
        return True

    def _move_files(self, own: set[str], fresh: list[str]) -> None:
        old = self._work / "old"
        old.mkdir()
        for name in sorted(own, key=lambda name: name != MANIFEST):
            (self._folder / name).rename(old / name)
        for name in (*fresh, MANIFEST):
            move_new(self._new / name, self._folder / name)


@contextlib.contextmanager
def replacing(folder: Path, subtask: str | None = None) -> Iterator[SetDraft]:
    """A second run on the same folder waits. Without `commit`, the folder stays as it was."""
    shown, folder = folder, folder.resolve()
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    if not nearest.is_dir():
        raise UsageError(
            "this is a file; a folder is needed here", str(shown if nearest == folder else nearest)
        )
    if not os.access(nearest, os.W_OK):
        raise UsageError("cannot be written: Permission denied", str(shown))
    folder.parent.mkdir(parents=True, exist_ok=True)
    work = _work_folder(folder)
    with locked(work):
        _clear(folder, work)
        _own_files(folder, shown, glance=True)  # refuse before the work is done, not after
        if subtask and (old := parse_manifest(folder / MANIFEST)) and "subtask" not in old:
            message = f"this is a whole set, which the tests of '{subtask}' alone must not replace"
            raise UsageError(message, str(shown), hint="give them a folder of their own with --out DIR")
        try:
            (work / "new").mkdir()
            yield SetDraft(folder, work, shown)
        finally:
            _clear(folder, work)


def _work_folder(folder: Path) -> Path:
    """Beside the folder, unless a rename from there would fail."""
    if os.path.ismount(folder) or not os.access(folder.parent, os.W_OK):
        return folder / ".tk-work"
    return folder.with_name(f".tk-work-{folder.name}")


def _hashes(manifest: Manifest) -> dict[str, str]:
    return {
        test["name"] + suffix: test[key]
        for test in manifest["tests"]
        for suffix, key in ((".in", "sha256"), (".out", "answer_sha256"))
        if key in test
    }


def _is_unchanged(path: Path, digest: str) -> bool:
    return not path.is_symlink() and path.is_file() and file_hash(path) == digest


def _own_files(folder: Path, shown: Path, glance: bool = False) -> set[str]:
    """A `glance` reads only the files that are newer than the manifest."""
    if not os.path.lexists(folder / MANIFEST):
        return set()
    manifest = parse_manifest(folder / MANIFEST)
    if manifest is None or (folder / MANIFEST).is_symlink():
        raise UsageError("this is not a manifest that tk wrote", str(shown / MANIFEST), hint=_MOVE_IT)
    present = {name: digest for name, digest in _hashes(manifest).items() if os.path.lexists(folder / name)}
    written = (folder / MANIFEST).stat().st_mtime_ns
    for name, digest in present.items():
        if glance and (folder / name).lstat().st_mtime_ns <= written:
            continue
        if not _is_unchanged(folder / name, digest):
            hint = "to keep a test of your own, move it to seeds/; otherwise delete it"
            raise UsageError("this file was changed after tk wrote it", str(shown / name), hint=hint)
    return {MANIFEST, *present}


def _clear(folder: Path, work: Path) -> None:
    """Empties the work folder, after undoing a half-done move. Safe to cut short and call again."""
    old, new = work / "old", work / "new"
    if old.is_dir() and (unfinished := parse_manifest(new / MANIFEST)) is not None:
        folder.mkdir(exist_ok=True)
        for name, digest in _hashes(unfinished).items():
            if not (new / name).exists() and _is_unchanged(folder / name, digest):
                (folder / name).rename(new / name)
        for name in sorted(os.listdir(old), key=lambda name: name == MANIFEST):
            move_new(old / name, folder / name)
    for part in (old, new):
        if part.exists():
            shutil.rmtree(part)
