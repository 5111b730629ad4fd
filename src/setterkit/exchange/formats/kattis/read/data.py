"""A Kattis package's folder data/: its tests, in their groups."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.exchange.folder import Folder, Settings
from setterkit.exchange.incoming import IncomingTest

_NAME = re.compile(r"[a-zA-Z0-9_][a-zA-Z0-9_.-]*")


@dataclass(frozen=True)
class DataFolder:
    path: str  # from the package: data/secret/g1
    own: Settings
    settings: Settings  # with those of the folders around it
    items: tuple[IncomingTest | DataFolder, ...]
    configured: bool  # it has a file of settings, if only an empty one

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def tests(self) -> Iterator[IncomingTest]:
        for item in self.items:
            yield from item.tests() if isinstance(item, DataFolder) else [item]

    def folders(self) -> list[DataFolder]:
        return [item for item in self.items if isinstance(item, DataFolder)]

    def walk(self) -> Iterator[DataFolder]:
        yield self
        for folder in self.folders():
            yield from folder.walk()


def read_data(package: Folder, legacy: bool, needs_answers: bool) -> DataFolder:
    """Each test's `args` are what its folders, or its own file, give the output validator."""
    top = package.root / "data"

    def read(folder: Path, outer: Settings) -> DataFolder:
        new_style = folder / "test_group.yaml"
        file = new_style if new_style.exists() else folder / "testdata.yaml"
        own = package.settings(file)
        settings = Settings({**outer.data, **own.data}, own.shown)
        items: list[IncomingTest | DataFolder] = []
        for path in sorted(package.entries(folder), key=lambda path: path.name.removesuffix(".in")):
            is_group = path.suffix != ".files" and (folder != top or path.name in ("sample", "secret"))
            if is_group and not path.suffix:
                package.real(path)  # refuses a link to a folder that was saved as text
            if not ((is_group and path.is_dir()) or (path.suffix in (".in", ".ans") and folder != top)):
                continue
            if not _NAME.fullmatch(path.name):
                package.notes.append(f"{package.shown(path)} is left out: the format ignores such a name")
            elif path.is_dir():
                items.append(read(path, settings))
            elif path.suffix == ".in":
                items.append(test(path, settings))
            elif not os.path.lexists(path.with_suffix(".in")):
                package.notes.append(f"{package.shown(path)} is left out: it has no input")
        return DataFolder(
            folder.relative_to(package.root).as_posix(), own, settings, tuple(items), file.exists()
        )

    def test(path: Path, settings: Settings) -> IncomingTest:
        answer, shown = path.with_suffix(".ans"), package.shown(path)
        if not legacy and (own := package.settings(path.with_suffix(".yaml"))).data:
            settings = Settings({**settings.data, **own.data}, own.shown)
        if needs_answers and not package.has(answer):
            raise UsageError(f"this test has no answer: there is no {answer.name}", shown)
        if settings.words("args") or path.with_suffix(".files").is_dir():
            raise UsageError(
                "this test gives solutions arguments or files, and tk gives only an input", shown
            )
        key = (
            "output_validator_args" if "output_validator_args" in settings.data else "output_validator_flags"
        )
        named = isinstance(settings.data.get(key), dict)
        flags = settings.section(key).words("flags") if named else settings.words(key)
        real_answer = package.real(answer) if package.has(answer) else None
        return IncomingTest(
            shown, package.real(path), real_answer, path.is_relative_to(top / "sample"), (*flags,)
        )

    data = read(top, Settings({}, ""))
    if all(test.sample for test in data.tests()):
        hint = "if a script generates them, run it first"
        raise UsageError("no tests found in data/secret", package.named, hint=hint)
    return data
