"""Work for a machine that has none of our files. Files and programs travel apart, named by hash."""

from __future__ import annotations

import io
import os
import pickle
import shutil
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache, lru_cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any

from setterkit.base.errors import JuryError
from setterkit.base.folders import session_dir
from setterkit.execute.build import adopt_build, export_build
from setterkit.execute.executor import apply
from setterkit.execute.records import Data, Program

Carry = Callable[[Any], Any]  # as `Pickler.reducer_override`, for the kinds that other layers know
_BESIDE_FILES = [each.name for each in fields(Program) if each.name != "files"]


@dataclass(frozen=True)
class FileTree:
    """Files by relative name. It arrives as the `Path` of a folder that holds them."""

    files: tuple[tuple[str, Path], ...]


@dataclass
class Packed:
    data: bytes = b""
    blobs: dict[str, Data] = field(default_factory=dict)  # all that it needs, by hash
    programs: dict[str, Program] = field(default_factory=dict)  # those of them that need a build


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, packed: Packed, carry: Carry) -> None:
        super().__init__(file)
        self.packed, self.carry = packed, carry

    def reducer_override(self, thing: Any) -> Any:
        return self.carry(thing)

    def persistent_id(self, thing: Any) -> tuple[Any, ...] | None:
        if isinstance(thing, Path) and thing.is_file():
            return "file", ((thing.name, self.blob(thing)),)
        if isinstance(thing, FileTree):
            return "tree", tuple((name, self.blob(path)) for name, path in thing.files)
        if isinstance(thing, Program):
            files = tuple((name, self.blob(content)) for name, content in thing.files)
            if thing.language.build:
                self.packed.programs[thing.key] = thing
            return "program", files, {key: getattr(thing, key) for key in _BESIDE_FILES}
        return None

    def blob(self, data: Data) -> str:
        if isinstance(data, bytes):
            name = sha256(data).hexdigest()
        else:
            name = _file_hash(data.absolute(), data.stat().st_ctime_ns, data.stat().st_size)
        self.packed.blobs[name] = data
        return name


@cache
def _file_hash(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def pack(thing: object, carry: Carry) -> Packed:
    file, packed = io.BytesIO(), Packed()
    _Packer(file, packed, carry).dump(thing)
    packed.data = file.getvalue()
    return packed


@cache
def engine_hash() -> str:
    package = Path(__file__).parent.parent
    sources = sorted(
        path for path in package.rglob("*.py") if "_bundled" not in path.relative_to(package).parts
    )
    return sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in sources)).hexdigest()


# The rest runs on a worker.

_lock = threading.RLock()
_blobs: dict[str, Path] = {}
_opened: set[bytes] = set()


def hold(parcel: bytes) -> bytes:
    """A task's result, unlike scattered data, can be made again when the worker that held it dies."""
    return parcel


def work(engine: str, function: str, batch: bytes, parcels: list[bytes], builds: list[Any]) -> bytes:
    """The pickled results, the exception that ended them if any, and the seconds that they took."""
    _receive(engine, parcels)
    for built in filter(None, builds):
        adopt_build(*built)
    with _lock:
        call, items = _function(function), _unpack(batch)
    start = time.monotonic()
    return pickle.dumps((*apply(call, items), time.monotonic() - start))


def build_once(engine: str, program: bytes, parcels: list[bytes]) -> Any:
    _receive(engine, parcels)
    return export_build(_unpack(program))


def _receive(engine: str, parcels: list[bytes]) -> None:
    if engine != engine_hash():
        raise JuryError(
            "a worker has another version of setterkit", hint="install this one there, and restart it"
        )
    with _lock:
        for parcel in parcels:
            if parcel[:32] not in _opened:
                for name, content in pickle.loads(parcel[32:]).items():
                    if name not in _blobs:
                        path = session_dir() / name
                        path.write_bytes(content)
                        _blobs[name] = path
                _opened.add(parcel[:32])


def seal(blobs: dict[str, bytes]) -> tuple[str, bytes]:
    """A parcel's name and content. It starts with its name, so that one already opened is passed over."""
    name = sha256(repr(sorted(blobs)).encode()).digest()
    return name.hex(), name + pickle.dumps(blobs)


@lru_cache(maxsize=8)
def _function(name: str) -> Any:
    """The same object for each batch, so that what it has loaded or worked out stays."""
    return _unpack(_blobs[name].read_bytes())


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, pid: Any) -> Any:
        kind, files, *rest = pid
        if kind == "program":
            contents = tuple((file, _blobs[blob].read_bytes()) for file, blob in files)
            return Program(files=contents, **rest[0])
        return _folder(files) / files[0][0] if kind == "file" else _folder(files)


@cache
def _folder(files: tuple[tuple[str, str], ...]) -> Path:
    folder = session_dir() / f"files-{sha256(repr(files).encode()).hexdigest()[:32]}"
    for name, blob in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(_blobs[blob], folder / name)
        except OSError:
            shutil.copyfile(_blobs[blob], folder / name)
    return folder


def _unpack(data: bytes) -> Any:
    with _lock:
        return _Unpacker(io.BytesIO(data)).load()
