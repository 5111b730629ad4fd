"""An exported problem's own files, on a judge.

This module and its `export_` neighbours run there, without tk.
"""

from __future__ import annotations

import atexit
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setterkit.base.errors import JuryError
from setterkit.base.folders import cache_dir
from setterkit.exchange.runtime.kit import Foreign, Kit
from setterkit.store.workspace import ProblemFiles


def scratch() -> Path:
    folder = tempfile.mkdtemp(prefix="tk-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def unpacked(kit: Kit, root: Path | None = None) -> ProblemFiles:
    """Touches the disk only if the problem has Python of its own."""
    root = root or (scratch() if kit.files else Path(os.devnull))
    for name, content in kit.files:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(content)
    return ProblemFiles(kit.spec.name, root, root, kit.spec)


def command_of(program: Foreign, build_here: bool = False) -> list[str]:
    """Builds it once: beside this file when the judge asks for a build, or else on first use, in
    the user's cache.
    """
    name = f"{program.role}-{hashlib.sha256(repr(program).encode()).hexdigest()[:16]}"
    beside = Path(sys.argv[0]).absolute().parent
    folder = beside / name if build_here or (beside / name).is_dir() else cache_dir() / "exported" / name
    if not folder.is_dir():
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft = Path(tempfile.mkdtemp(dir=folder.parent))
            draft.chmod(0o755)
        except OSError:  # a judge's user may have no home
            folder = draft = scratch()
        _build(program, draft)
        try:
            draft.rename(folder)
        except OSError:  # another process was quicker
            shutil.rmtree(draft)
    return _filled(program, program.run, folder)


def _build(program: Foreign, folder: Path) -> None:
    for name, content in program.files:
        (folder / name).write_bytes(content)
    if program.build:
        done = subprocess.run(_filled(program, program.build, folder), cwd=folder, capture_output=True)
        if done.returncode:
            shutil.rmtree(folder)
            raise JuryError(
                f"the {program.role} does not build: {done.stderr.decode(errors='replace')[:2000]}"
            )


def _filled(program: Foreign, command: tuple[str, ...], folder: Path) -> list[str]:
    main = program.files[0][0]
    values = {
        "source": folder / main,
        "binary": folder / "program",
        "folder": folder,
        "class": main.partition(".")[0],
    }
    settings = {**values, "python": sys.executable, "memory": 1024, "stack": 256}
    return [
        re.sub(r"\{(\w+)\}", lambda match: str(settings.get(match[1], match[0])), word) for word in command
    ]
