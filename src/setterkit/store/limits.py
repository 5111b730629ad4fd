"""How much one upload may hold, and the temporary folder that it is unpacked to."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

from setterkit.base.errors import UsageError

MAX_UNPACKED_BYTES = 4 << 30
# A stream shows its size only as it unpacks. This lets us refuse a bomb long before the limit above.
MAX_RATIO = 250
ANY_RATIO_BYTES = 512 << 20
MAX_ENTRIES = 50_000
MAX_ARCHIVE_DEPTH = 4
MAX_FOLDER_DEPTH = 40


class Budget:
    """What is left of the limits. All the archives of an upload share one, so nesting gains nothing."""

    def __init__(self, cleanup: ExitStack) -> None:
        self.packed_bytes = 0  # of the outermost archives
        self._unpacked_bytes = 0
        self.entries_left = MAX_ENTRIES
        self._cleanup = cleanup
        self._folder: Path | None = None
        self._paths = 0

    def spend(self, shown: str, entries: int = 0, size: int = 0) -> None:
        self.entries_left -= entries
        self._unpacked_bytes += size
        if self.entries_left < 0:
            raise self.too_many(shown)
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES / 2**30:g} GiB"
        elif self._unpacked_bytes > max(ANY_RATIO_BYTES, MAX_RATIO * self.packed_bytes):
            limit = f"{MAX_RATIO} times its size, and over {ANY_RATIO_BYTES >> 20} MiB"
        else:
            return
        hint = "if you trust it, unpack it and give the folder"
        raise UsageError(f"unpacks to more than the limit of {limit}", shown, hint=hint)

    def too_many(self, shown: str) -> UsageError:
        return UsageError(f"has more than the limit of {MAX_ENTRIES} entries", shown)

    def new_path(self) -> Path:
        if self._folder is None:
            from tempfile import TemporaryDirectory

            folder = TemporaryDirectory(prefix="tk-upload-", ignore_cleanup_errors=True)
            self._folder = Path(self._cleanup.enter_context(folder))
        self._paths += 1
        return self._folder / str(self._paths)
