"""Unpacks one zip, tar or compressed file, within limits and in bounded memory.

Each entry goes to a numbered file, so no name in an archive ever reaches the file system.
"""

from __future__ import annotations

import io
import lzma
import os
import posixpath
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import IO, cast

from setterkit.base.errors import JuryError, UsageError
from setterkit.base.visible import visible
from setterkit.store.limits import Budget

_BLOCK = 1 << 20
_MAX_INDEX_BYTES = 32 << 20
_MAX_LINK_BYTES = 4096
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
# The readers report damage in all of these ways.
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, struct.error, EOFError, OSError),
    *(ValueError, IndexError, OverflowError, NotImplementedError, RecursionError),
)


@dataclass(frozen=True)
class Unpacked:
    name: str  # bytes that do not decode are surrogates; empty for the one file inside a .gz, .bz2 or .xz
    path: Path | None = None  # None for a link or a special file
    link: str | None = None  # its target, from the archive's root


class _Guard:
    """A file that vets each read: the readers load whatever size a header claims."""

    def __init__(self, file: IO[bytes], vet: Callable[[int], int]) -> None:
        self._file, self.vet = file, vet
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable
        self.last = b""

    def read(self, size: int = -1) -> bytes:
        self.last = self._file.read(self.vet(size))
        return self.last


def unpack(path: Path, kind: str, shown: str, budget: Budget, encoding: str) -> list[Unpacked]:
    """`kind` is zip, tar, or the module that decompresses it. `encoding` is of the names that the archive
    does not declare to be UTF-8.
    """
    try:
        with path.open("rb") as file:
            if kind == "zip":
                return _unzip(file, shown, budget, encoding)
            if kind == "tar":
                return _untar(file, shown, budget, encoding)
            with import_module(kind).open(file) as stream:
                head = stream.read(tarfile.BLOCKSIZE)
                stream.seek(0)
                if head[257:262] == b"ustar" or (b"\0" in head[:100] and _is_tar_header(head)):
                    return _untar(stream, shown, budget, encoding)
                return [Unpacked("", _save(stream.read, budget, shown))]
    except _DAMAGE as error:
        cause = visible(str(error), 100) or "it ends too soon"
        message = f"this archive is damaged or cut short ({cause})"
        raise UsageError(message, shown, hint="pack it again, or send it again") from None


def _is_tar_header(block: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(block, "utf-8", "surrogateescape")
    except tarfile.HeaderError:
        return block == bytes(tarfile.BLOCKSIZE)  # an empty archive
    return True


def _save(read: Callable[[int], bytes], budget: Budget, shown: str | None = None) -> Path:
    """Give `shown` if the size is not in the budget yet."""
    path = budget.new_path()
    with path.open("wb", buffering=0) as file:
        while block := read(_BLOCK):
            if shown is not None:
                budget.spend(shown, size=len(block))
            try:
                while block:
                    block = block[file.write(block) :]
            except OSError as error:
                raise JuryError(f"cannot unpack here: {error.strerror}", str(path.parent)) from None
    return path


def _unzip(file: IO[bytes], shown: str, budget: Budget, encoding: str) -> list[Unpacked]:
    def vet_index(size: int) -> int:
        if size > _MAX_INDEX_BYTES:
            raise budget.too_many(shown)
        if size > _BLOCK:  # count the entries before each becomes an object
            index = file.read(size)
            file.seek(-len(index), os.SEEK_CUR)
            if index.count(b"PK\1\2") > budget.entries_left:
                raise budget.too_many(shown)
        return size

    guard = _Guard(file, vet_index)
    with zipfile.ZipFile(cast(IO[bytes], guard)) as archive:
        members = archive.infolist()
        budget.spend(shown, entries=len(members), size=sum(member.file_size for member in members))
        if any(member.flag_bits & 1 for member in members):
            raise UsageError("this archive is encrypted", shown, hint="pack it again without a password")
        if any(member.compress_type not in _ZIP_METHODS for member in members):
            message = "this archive is packed by a method that tk cannot read, such as Deflate64"
            raise UsageError(message, shown, hint="unpack it and give the folder, or pack it with Deflate")
        entries = []
        for member in members:
            name = _zip_name(member, encoding)
            if name.endswith(("/", "\\")):
                continue
            guard.vet = int
            with cast(io.BufferedIOBase, archive.open(member)) as stream:
                # zipfile expands all that it reads of these at once, and 50 bytes of bzip2 can hold 45 MB.
                if member.compress_type == zipfile.ZIP_BZIP2:
                    guard.vet = lambda size: min(size, 32)
                elif member.compress_type == zipfile.ZIP_LZMA:
                    guard.vet = lambda size: min(size, 4096)
                if stat.S_ISLNK(member.external_attr >> 16):
                    target = stream.read(_MAX_LINK_BYTES).decode(encoding, "surrogateescape")
                    entries.append(Unpacked(name, link=_beside(name, target)))
                else:
                    entries.append(Unpacked(name, _save(stream.read1, budget)))
        return entries


def _zip_name(member: zipfile.ZipInfo, encoding: str) -> str:
    if member.flag_bits & 0x800:
        return member.orig_filename
    name, extra = member.orig_filename.encode("cp437"), member.extra  # undoes what zipfile assumed
    while len(extra) >= 4:
        tag, size = struct.unpack_from("<HH", extra)
        if tag == 0x7075 and size > 5 and extra[5:9] == struct.pack("<L", zlib.crc32(name)):
            return extra[9 : 4 + size].decode("utf-8", "surrogateescape")  # the name again, in UTF-8
        extra = extra[4 + size :]
    return name.decode(encoding, "surrogateescape")


def _beside(name: str, target: str) -> str:
    return posixpath.join(posixpath.dirname(name), target)


def _untar(file: IO[bytes], shown: str, budget: Budget, encoding: str) -> list[Unpacked]:
    header_bytes = 0

    def vet_header(size: int) -> int:
        nonlocal header_bytes
        header_bytes += size
        if size < 0 or size > _BLOCK:
            raise tarfile.ReadError("a header is too long")
        if header_bytes > 8 * _MAX_INDEX_BYTES:
            raise budget.too_many(shown)
        return size

    guard = _Guard(file, vet_header)
    entries = []
    with tarfile.open(fileobj=cast(IO[bytes], guard), mode="r:", encoding=encoding) as archive:
        while (member := archive.next()) is not None:
            name, target = member.name, member.linkname
            if member.size < 0 or max(len(name), len(target)) > _MAX_LINK_BYTES:
                raise tarfile.ReadError("a header is out of range")
            member.pax_headers = {}  # the reader keeps every member
            budget.spend(shown, entries=1, size=member.size)
            if member.isreg() and (stream := archive.extractfile(member)) is not None:
                guard.vet = int
                entries.append(Unpacked(name, _save(stream.read, budget)))
                guard.vet = vet_header
            elif member.issym() or member.islnk():
                entries.append(Unpacked(name, link=_beside(name, target) if member.issym() else target))
            elif not member.isdir():
                entries.append(Unpacked(name))
    # tarfile takes a damaged header for the end, and a checksum is tested only when a stream ends.
    if guard.last != bytes(tarfile.BLOCKSIZE):
        raise tarfile.ReadError("its end is missing")
    while rest := file.read(_BLOCK):
        budget.spend(shown, size=len(rest))
        if rest.strip(b"\0"):
            raise tarfile.ReadError("there is data after its end")
    return entries
