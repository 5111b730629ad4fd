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

from setterkit.base.folders import cache_dir

T = TypeVar("T")
_READERS = ("base", "model", "kinds", "constraints", "loader", "spec")


@cache
def _engine_stamp() -> bytes:
    """Changes whenever the code that reads descriptions does."""
    package = Path(__file__).parent.parent
    stamps = [
        (name, (facts := os.stat(os.path.join(where, name))).st_mtime_ns, facts.st_size)
        for folder in _READERS
        for where, _, names in os.walk(package / folder)
        for name in names
        if name.endswith((".py", ".json"))
    ]
    return repr((sys.version, str(package), sorted(stamps))).encode()


def cached(kind: str, content: bytes, build: Callable[[], T]) -> T:
    """`build()`, which must depend only on `content` and the code in `_READERS`."""
    key = _engine_stamp() + content
    path = cache_dir() / kind / f"{zlib.crc32(key):08x}"
    # A cache that is missing, damaged or read-only only costs time.
    with contextlib.suppress(Exception), path.open("rb") as file:
        mine = not hasattr(os, "getuid") or os.fstat(file.fileno()).st_uid == os.getuid()
        if mine and pickle.load(file) == key:
            return cast(T, pickle.load(file))
    from setterkit.base.atomic import write_whole

    value = build()
    with contextlib.suppress(OSError):
        write_whole(path, pickle.dumps(key) + pickle.dumps(value))
    return value
