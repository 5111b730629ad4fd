"""What a stand-alone validator or checker knows of its problem. It is read on the judge, without tk."""

from __future__ import annotations

from dataclasses import dataclass

from setterkit.check.rules import Rules
from setterkit.model.format import Spec


@dataclass(frozen=True)
class Foreign:
    """A checker or an interactor that is a program of its own: its sources, and its language's commands."""

    role: str  # checker or interactor
    files: tuple[tuple[str, bytes], ...]  # the main one first
    build: tuple[str, ...]
    run: tuple[str, ...]


@dataclass(frozen=True)
class Kit:
    spec: Spec
    rules: Rules
    files: tuple[tuple[str, bytes], ...] = ()  # the problem's Python, by its path in a workspace
    programs: tuple[Foreign, ...] = ()
