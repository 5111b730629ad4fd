"""A problem's Python files."""

from __future__ import annotations

from pathlib import Path
from types import ModuleType

from setterkit.base.own_code import run_source
from setterkit.store.files import read_bytes


def load_module(path: Path, shown: str) -> ModuleType:
    return run_source(read_bytes(path), path, shown)
