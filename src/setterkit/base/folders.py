"""Where things are kept between runs."""

from __future__ import annotations

import os
import sys
from functools import cache
from pathlib import Path


def cache_dir() -> Path:
    """`TK_CACHE`, or the system's place for a user's caches. Safe to delete while `tk` is not running."""
    if chosen := os.environ.get("TK_CACHE"):
        return Path(chosen).absolute()
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    return Path(base or os.path.expanduser("~/.cache")) / "setterkit"


@cache
def session_dir() -> Path:
    """A private folder that lasts as long as this process."""
    import atexit
    import shutil
    import tempfile

    folder, owner = tempfile.mkdtemp(prefix="tk-"), os.getpid()

    @atexit.register
    def remove() -> None:
        if os.getpid() == owner:  # not in a fork
            shutil.rmtree(folder, ignore_errors=True)

    return Path(folder)
