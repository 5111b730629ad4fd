"""Checked descriptions, kept by content in the user's cache folder.

A hit saves importing PyYAML and jsonschema, which costs more than most commands' own work.
"""

from __future__ import annotations

import contextlib
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

from setterkit.execute.folders import cache_dir

T = TypeVar("T")


@cache
def _engine_stamp() -> bytes:
    """Changes whenever the code that reads descriptions does."""
    folder = Path(__file__).parent.parent / "spec"
    entries = [entry for where in (folder, folder / "schemas") for entry in os.scandir(where)]
    stamps = sorted((e.name, e.stat().st_mtime_ns, e.stat().st_size) for e in entries if e.is_file())
    return repr((sys.version, str(folder), stamps)).encode()


def cached(kind: str, content: bytes, build: Callable[[], T]) -> T:
    """`build()`, which must depend only on `content` and the code in `spec/`."""
    key = _engine_stamp() + content
    path = cache_dir() / kind / f"{zlib.crc32(key):08x}"
    # A cache that is missing, damaged or read-only only costs time.
    with contextlib.suppress(Exception), path.open("rb") as file:
        mine = not hasattr(os, "getuid") or os.fstat(file.fileno()).st_uid == os.getuid()
        if mine and pickle.load(file) == key:
            return cast(T, pickle.load(file))
    value = build()
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.urandom(6).hex()}")
        draft.write_bytes(pickle.dumps(key) + pickle.dumps(value))
        draft.replace(path)
    return value
