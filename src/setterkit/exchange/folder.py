"""A package's files and YAML, read without leaving the package and without running any of it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

import yaml

from setterkit.base.errors import UsageError
from setterkit.base.text import read_text
from setterkit.base.visible import visible
from setterkit.check.records import meant
from setterkit.store.files import read_bytes

_DEEPEST = 12  # links may make a circle
_SCORED_BY = ("data", "problem.yaml", "output_validator", "output_validators", "include")
_PATH = re.compile(rb"[\w.][\w./+-]*")
_CONSTANT = rb"\{\{([\w.]+)\}\}"


@dataclass(frozen=True)
class Settings:
    """A YAML mapping in which each scalar is a string."""

    data: dict[str, Any]
    shown: str

    def error(self, key: str, expected: str) -> UsageError:
        return UsageError(f"'{key}' must be {expected}", self.shown)

    def text(self, key: str, default: str = "") -> str:
        value = self.data.get(key) or default
        if not isinstance(value, str):
            raise self.error(key, "a single value")
        return value

    def choice(self, key: str, *choices: str) -> str:
        """The first is the default."""
        if (value := self.text(key, choices[0])) not in choices:
            raise self.error(key, f"one of {', '.join(choices)}; found '{visible(value, 40)}'")
        return value

    def words(self, key: str) -> list[str]:
        value = self.data.get(key) or []
        if not isinstance(value, str) and not (
            isinstance(value, list) and all(isinstance(v, str) for v in value)
        ):
            raise self.error(key, "words, or a list of them")
        return value.split() if isinstance(value, str) else value

    def number(self, key: str, default: int | Fraction) -> Fraction:
        value = number_of(self.text(key)) if self.text(key) else Fraction(default)
        if value is None:
            raise self.error(key, f"a number that is not negative; found '{visible(self.text(key), 40)}'")
        return value

    def section(self, key: str) -> Settings:
        value = self.data.get(key) or {}
        if not isinstance(value, dict):
            raise self.error(key, "a mapping")
        return Settings(value, self.shown)


def number_of(text: str) -> Fraction | None:
    plain = re.fullmatch(r"\+?([0-9]{1,20}\.?[0-9]{0,30}|\.[0-9]{1,30})([eE][-+]?[0-9]{1,2})?", text)
    return Fraction(text) if plain else None


def exact_points(points: Fraction) -> Fraction:
    return meant(points, Fraction(1, 10**11))


@dataclass(frozen=True)
class Folder:
    root: Path
    named: str  # as the user gave it
    notes: list[str] = field(default_factory=list)
    constants: dict[str, str] = field(default_factory=dict)

    def shown(self, path: Path) -> str:
        return visible(f"{self.named}/{path.relative_to(self.root).as_posix()}")

    def has(self, path: Path) -> bool:
        """A link that leads out of the package, or nowhere, counts as absent, unless scores hang on it."""
        if not os.path.lexists(path):
            return False
        inside = Path(os.path.realpath(path)).is_relative_to(self.root.resolve())
        if inside and (path.is_file() or path.is_dir()):
            return True
        why = (
            "it is a broken link, or not a plain file"
            if inside
            else "it links to a place outside the package"
        )
        if path.relative_to(self.root).parts[0] in _SCORED_BY and path.suffix in (".in", ".ans", ".yaml", ""):
            raise UsageError(
                f"the scores depend on this, but {why}", self.shown(path), hint="put a copy there"
            )
        if (note := f"{self.shown(path)} is left out: {why}") not in self.notes:
            self.notes.append(note)
        return False

    def holds(self, path: Path) -> bool:
        """Of a file that the scores depend on, which must not count as absent for being a bad link."""
        if os.path.lexists(path) and not (self.has(path) and path.is_file()):
            message = "the scores depend on this, but it is no plain file inside the package"
            raise UsageError(message, self.shown(path), hint="put a copy there")
        return path.is_file()

    def entries(self, folder: Path) -> list[Path]:
        """In the format's order. It ignores names that start with a dot or a dash."""
        if not self.has(folder) or not folder.is_dir():
            return []
        if len(folder.relative_to(self.root).parts) > _DEEPEST or (
            folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve())
        ):
            raise UsageError(
                "the folders nest without end here; does a link lead to its own parent?", self.shown(folder)
            )
        names = sorted(name for name in os.listdir(folder) if name[0] not in ".-" and name != "__pycache__")
        return [folder / name for name in names if self.has(folder / name)]

    def files(self, path: Path) -> Iterator[Path]:
        if path.is_file():
            yield path
        else:
            yield from (file for entry in self.entries(path) for file in self.files(entry))

    def real(self, path: Path) -> Path:
        """Without links, as on Windows, Git checks a link out as a file that holds the target's path."""
        for _ in range(_DEEPEST):
            data = read_bytes(path) if path.is_file() and path.stat().st_size < 1024 else b""
            if data.startswith(b"version https://git-lfs."):
                raise UsageError("this is a pointer of Git LFS", self.shown(path), hint="run 'git lfs pull'")
            if not (_PATH.fullmatch(data) and re.search(rb"\w", data)):
                return path
            target = Path(os.path.normpath(path.resolve().parent / data.decode()))
            inside = target.is_relative_to(self.root.resolve())
            if target.suffix != path.suffix or not (data.startswith(b"../") or (inside and target.exists())):
                return path
            if not (inside and target.is_file()):
                break
            path = self.root / target.relative_to(self.root.resolve())
        message = "this is a link that was saved as text, and it leads to no file of the package"
        raise UsageError(message, self.shown(path), hint="clone with 'git -c core.symlinks=true clone'")

    def read(self, path: Path, constant: bytes = _CONSTANT) -> bytes:
        """With the package's constants filled in."""

        def value(found: re.Match[bytes]) -> bytes:
            return (
                self.constants[name].encode() if (name := found[1].decode()) in self.constants else found[0]
            )

        return re.sub(constant, value, read_bytes(self.real(path)))

    def text(self, path: Path, constant: bytes = _CONSTANT) -> str:
        return read_text(self.read(path, constant), self.shown(path)) if self.has(path) else ""

    def settings(self, path: Path) -> Settings:
        shown, text = self.shown(path), self.text(path)
        try:
            data = yaml.load(text, yaml.BaseLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            hint = "it has a no-break space (U+00A0); type a plain one" if "\u00a0" in text else None
            raise UsageError(f"this is not YAML: {visible(str(error.problem))}", shown, line, hint) from None
        except (yaml.YAMLError, RecursionError):
            raise UsageError(
                "this is not YAML: it has control characters, or nests too deep", shown
            ) from None
        if data and not isinstance(data, dict):
            raise UsageError("this must be a YAML mapping of keys to values", shown, 1)
        return Settings(data or {}, shown)
