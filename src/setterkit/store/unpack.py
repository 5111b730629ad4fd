"""The files of a folder or an archive, as one flat list. No link leads out of either."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from setterkit.base.errors import UsageError
from setterkit.base.text import check_encoding
from setterkit.base.visible import visible
from setterkit.store.entry_names import escaped, is_litter, relative_name, wholly_undecoded, writable_name
from setterkit.store.limits import MAX_ARCHIVE_DEPTH, MAX_FOLDER_DEPTH, Budget
from setterkit.store.pairing import ARCHIVE_SUFFIX, natural_key

_SIGNATURES = {
    "zip": rb"PK(\x03\x04|\x05\x06|\x07\x08|00PK)",
    "gzip": rb"\x1f\x8b\x08",
    "bz2": rb"BZh[1-9]1AY&SY",
    "lzma": rb"\xfd7zXZ\x00",
    "tar": rb"(?s).{257}ustar(\x00|  \x00)",
}
_UNREADABLE_SUFFIXES = (".rar", ".7z", ".zst")
_OFFICE_DOCUMENT = re.compile(
    rb"(?s)PK\x03\x04.{26}(\[Content_Types\]\.xml|_rels/|docProps/|word/|xl/|mimetype)"
)
_REPACK = "tk reads zip and tar: pack the tests as one of those, or unpack them and give the folder"
_MISNAMED = (
    "some names in this archive are not UTF-8, or not in the encoding given, so those bytes are escaped; "
    "--name-encoding E shows them rightly, with E such as cp866, cp1251 or gbk"
)


@dataclass(frozen=True)
class StoredFile:
    name: str  # inside the folder or archive, with '/'; it never leads out
    path: Path
    shown: str  # for messages: safe to print


@dataclass(frozen=True)
class Skipped:
    shown: str
    reason: str
    litter: bool = False


@dataclass(frozen=True)
class Notice:
    code: str  # stable; docs/uploads.md lists them
    path: str | None
    message: str

    def __str__(self) -> str:
        return f"{self.path}: warning: {self.message}" if self.path else f"warning: {self.message}"

    @property
    def text(self) -> str:
        return f"{self.path}: {self.message}"


@dataclass(frozen=True)
class Listing:
    files: list[StoredFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    misnamed: list[str] = field(default_factory=list)  # the archives of which `_MISNAMED` is true

    def notices(self) -> list[Notice]:
        skipped = (file for file in self.skipped if not file.litter)
        return [
            *(Notice("name-encoding", shown, _MISNAMED) for shown in self.misnamed),
            *(Notice("skipped", file.shown, f"skipped: {file.reason}") for file in skipped),
        ]


def _head(path: Path, shown: str) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(512)
    except OSError as error:
        raise UsageError(f"cannot be read: {error.strerror}", shown) from None


def _kind(head: bytes) -> str | None:
    if _OFFICE_DOCUMENT.match(head):
        return None
    return next((kind for kind, signature in _SIGNATURES.items() if re.match(signature, head)), None)


def is_archive(path: Path, shown: str) -> bool:
    """By its content, or by a name that promises one."""
    promised = ARCHIVE_SUFFIX.search(shown) or shown.lower().endswith(_UNREADABLE_SUFFIXES)
    return bool(promised) or _kind(_head(path, shown)) is not None


def is_collection(path: Path) -> bool:
    return path.is_dir() or (path.is_file() and is_archive(path, str(path)))


def spool(stream: IO[bytes], budget: Budget) -> Path:
    """A file with what the stream holds: a pipe can be read only once."""
    import shutil

    path = budget.new_path()
    with path.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return path


def list_files(
    path: Path, shown: str, budget: Budget, nested: bool = True, name_encoding: str | None = None
) -> Listing:
    """Of a folder or an archive."""
    check_encoding(name_encoding, of_names=True)
    walk = _Lister(os.path.realpath(path), budget, nested, name_encoding or "utf-8")
    if path.is_dir():
        walk.folder(path, "", shown)
    else:
        walk.archive(StoredFile(relative_name(path.name), path, shown), "", 1)
    walk.found.skipped.sort(key=lambda skipped: natural_key(skipped.shown))
    return walk.found


@contextmanager
def open_files(
    path: Path, nested: bool = True, name_encoding: str | None = None, shown: str = ""
) -> Iterator[Listing]:
    if not path.exists():
        raise UsageError("no such file or folder", str(path))
    with ExitStack() as cleanup:
        yield list_files(path, visible(shown or str(path)), Budget(cleanup), nested, name_encoding)


@contextmanager
def open_folder(path: Path, name_encoding: str | None = None) -> Iterator[tuple[Path, list[str]]]:
    """The folder itself, or a temporary one with an archive's files, links as copies; and the warnings."""
    import shutil

    if path.is_dir():
        yield path, []
        return
    with open_files(path, nested=False, name_encoding=name_encoding) as listing, ExitStack() as cleanup:
        folder = Budget(cleanup).new_path()
        folder.mkdir()
        for file in listing.files:
            target = folder / writable_name(file.name)
            if target.exists() or any(parent.is_file() for parent in target.parents):
                raise UsageError("the archive has two entries with this name", file.shown)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.path, target)
        yield folder, [notice.text for notice in listing.notices()]


@dataclass(frozen=True)
class _Lister:
    root: str
    budget: Budget
    nested: bool  # archives within are opened too
    name_encoding: str
    found: Listing = field(default_factory=Listing)

    def skip(self, shown: str, reason: str) -> None:
        self.found.skipped.append(Skipped(shown, reason))

    def admits(self, name: str, shown: str) -> bool:
        if name.count("/") > MAX_FOLDER_DEPTH:
            message = f"is nested in more than the limit of {MAX_FOLDER_DEPTH} folders"
            raise UsageError(message, visible(shown, 200))
        if is_litter(name):
            self.found.skipped.append(Skipped(shown, "system litter", litter=True))
            return False
        return True

    def file(self, file: StoredFile, depth: int) -> None:
        if self.nested and ARCHIVE_SUFFIX.search(file.name):
            self.archive(file, f"{file.name}/", depth + 1)
        elif self.nested and file.name.lower().endswith(_UNREADABLE_SUFFIXES):
            self.skip(file.shown, f"not opened; {_REPACK}")
        else:
            self.found.files.append(file)

    def folder(self, path: Path, prefix: str, shown: str) -> None:
        try:
            with os.scandir(path) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            raise UsageError(f"cannot be read: {error.strerror}", shown) from None
        self.budget.spend(shown, entries=len(entries))
        lead = "" if shown == "." else shown.rstrip(os.sep) + os.sep
        for entry in entries:
            own = wholly_undecoded(entry.name)
            name, place = prefix + escaped(own), lead + visible(own)
            if not self.admits(name, place):
                continue
            if entry.is_symlink() and not Path(os.path.realpath(entry)).is_relative_to(self.root):
                self.skip(place, "a link that leads outside the folder")
            elif entry.is_dir(follow_symlinks=False):
                self.folder(path / entry.name, f"{name}/", place)
            elif os.path.isfile(entry) if entry.is_symlink() else entry.is_file():
                self.file(StoredFile(name, path / entry.name, place), 0)
            else:
                self.skip(place, "a link that leads to no file" if entry.is_symlink() else "not a plain file")

    def archive(self, file: StoredFile, prefix: str, depth: int) -> None:
        from setterkit.store.archives import unpack

        if depth > MAX_ARCHIVE_DEPTH:
            raise UsageError(f"archives are nested deeper than the limit of {MAX_ARCHIVE_DEPTH}", file.shown)
        if depth == 1:
            self.budget.packed_bytes += file.path.stat().st_size
        entries = unpack(file.path, _archive_kind(file), file.shown, self.budget, self.name_encoding)
        if len(entries) == 1 and not entries[0].name and entries[0].path:
            self.file(StoredFile(ARCHIVE_SUFFIX.sub("", file.name), entries[0].path, file.shown), depth)
            return
        by_name = {posixpath.normpath(entry.name): entry for entry in entries}
        if any(escaped(entry.name) != entry.name for entry in entries):
            self.found.misnamed.append(file.shown)
        for entry in entries:
            name = wholly_undecoded(entry.name) if self.name_encoding == "utf-8" else entry.name
            shown = f"{file.shown}/" + visible(name.replace("\\", "/").removeprefix("./"))
            if not self.admits(inner := prefix + relative_name(name), shown):
                continue
            source = entry
            for _ in range(8):  # a link is followed inside the archive only
                if source.link is not None:
                    source = by_name.get(posixpath.normpath(source.link), source)
            if source.path is None:
                self.skip(shown, "a link to no file of the archive" if entry.link else "not a plain file")
                continue
            if source is not entry:
                self.budget.spend(file.shown, size=source.path.stat().st_size)
            self.file(StoredFile(inner, source.path, shown), depth)


def _archive_kind(file: StoredFile) -> str:
    head = _head(file.path, file.shown)
    if kind := _kind(head):
        return kind
    from setterkit.base.characters import foreign_format

    suffix = posixpath.splitext(file.name)[1].lower()
    expected = "a ZIP archive" if suffix == ".zip" else "an archive that tk reads"
    if actual := foreign_format(head):
        raise UsageError(f"this is {actual}, not {expected}", file.shown, hint=_REPACK)
    if suffix == ".tar" and b"\0" in head:  # an empty or very old tar has no signature
        return "tar"
    cause = "it is damaged, or has the wrong name" if head else "it is empty"
    raise UsageError(f"this is not {expected}: {cause}", file.shown, hint=_REPACK)
