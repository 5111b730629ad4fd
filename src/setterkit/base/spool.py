"""Large bytes that wait in a temporary file, so that a whole set of tests is never in memory."""

from __future__ import annotations

import os
import tempfile
import weakref
from hashlib import sha256
from pathlib import Path

from setterkit.base.folders import session_dir

_SMALL = 1 << 16


class Spooled:
    """Like `bytes` in its length, equality and pickling; `bytes(it)` reads them back."""

    def __init__(self, data: bytes) -> None:
        handle, name = tempfile.mkstemp(dir=session_dir())
        self.path, self._size, self.sha256 = Path(name), len(data), sha256(data).hexdigest()
        weakref.finalize(self, _remove, self.path, os.getpid())
        with open(handle, "wb") as file:
            file.write(data)

    def __bytes__(self) -> bytes:
        return self.path.read_bytes()

    def __len__(self) -> int:
        return self._size

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spooled) and self.sha256 == other.sha256

    def __hash__(self) -> int:
        return hash(self.sha256)

    def __reduce__(self) -> tuple[type[Spooled], tuple[bytes]]:
        return Spooled, (bytes(self),)


Held = bytes | Spooled


def held(data: Held) -> Held:
    return Spooled(data) if isinstance(data, bytes) and len(data) > _SMALL else data


def _remove(path: Path, owner: int) -> None:
    if os.getpid() == owner:  # not in a fork
        path.unlink(missing_ok=True)
