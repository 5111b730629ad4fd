"""The paired tests of any path: files, a folder, an archive or a generated set."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.store.entry_names import MANIFEST, relative_name
from setterkit.store.files import require_file
from setterkit.store.limits import Budget
from setterkit.store.pairing import distinct_names, is_sample, pair_names, unwrapped
from setterkit.store.unpack import Listing, Notice, Skipped, StoredFile, is_archive, list_files, spool

if TYPE_CHECKING:
    from setterkit.store.testsets import Manifest

NAMING_HINT = "tests have names such as 1.in and 1.out, 01 and 01.a, or input1.txt and output1.txt"
_LOST = "the manifest lists this test, but it is missing"


@dataclass(frozen=True)
class StoredTest:
    name: str  # unique in its set; may hold '/'
    input: Path
    answer: Path | None
    shown: str
    answer_shown: str | None = None
    family: str | None = None
    sample: bool = False
    file_name: str = ""  # the input's name inside its folder or archive
    answer_file_name: str = ""
    groups: tuple[str, ...] | None = None  # an import by the first release lists them in its manifest
    only: str | None = None  # the subtask that its set was made for: it earns no other's points

    def counted_in(self, subtasks: Iterable[str]) -> tuple[str, ...]:
        subtasks = subtasks if self.groups is None else self.groups
        return tuple(name for name in subtasks if self.only in (None, name))


@dataclass(frozen=True)
class FoundTests:
    where: str
    tests: tuple[StoredTest, ...]
    notices: tuple[Notice, ...]  # on each file that is missing, unpaired or skipped
    skipped: tuple[Skipped, ...]
    manifest: Manifest | None
    whole: bool = True  # a folder or an archive was given, not only single files

    def warnings(self) -> list[str]:
        return [notice.text for notice in self.notices]

    def require(self) -> tuple[StoredTest, ...]:
        if not self.tests:
            raise UsageError("no tests found", self.where, hint=NAMING_HINT)
        return self.tests


@contextmanager
def open_tests(
    *paths: Path, stdin: IO[bytes] | None = None, name_encoding: str | None = None
) -> Iterator[FoundTests]:
    """Unpacked files last as long as the block. With `stdin`, the path `-` stands for it.

    A file that is named on its own is an input, unless it is the answer of another such file.
    """
    with ExitStack() as cleanup:
        budget = Budget(cleanup)
        loose, groups = Listing(), []
        for path in dict.fromkeys(paths):
            file = _named(path, stdin, budget)
            if file.path.is_dir():
                from setterkit.store.testsets import settle

                settle(file.path)
            if file.path.is_dir() or is_archive(file.path, file.shown):
                listing = list_files(file.path, file.shown, budget, name_encoding=name_encoding)
                groups.append(_paired(listing, file.shown))
            else:
                loose.files.append(file)
        if loose.files:
            groups.insert(0, _paired(loose, "", all_are_tests=True))
        tests = [
            _under(group.where, test) if groups[1:] else test for group in groups for test in group.tests
        ]
        names = distinct_names(unwrapped([test.name for test in tests]))
        yield FoundTests(
            ", ".join(visible(str(path)) for path in paths),
            tuple(replace(test, name=name) for test, name in zip(tests, names, strict=True)),
            tuple(notice for group in groups for notice in group.notices),
            tuple(file for group in groups for file in group.skipped),
            groups[0].manifest if len(groups) == 1 else None,
            len(groups) > bool(loose.files),
        )


@contextmanager
def open_file(path: Path, stdin: IO[bytes] | None = None) -> Iterator[StoredFile]:
    """One file as it is, even if it is an archive."""
    with ExitStack() as cleanup:
        file = _named(path, stdin, Budget(cleanup))
        require_file(file.path)
        yield file


def _under(folder: str, test: StoredTest) -> StoredTest:
    names = (test.name, test.file_name, test.answer_file_name)
    name, file_name, answer_file_name = (name and relative_name(f"{folder}/{name}") for name in names)
    return replace(test, name=name, file_name=file_name, answer_file_name=answer_file_name)


def _named(path: Path, stdin: IO[bytes] | None, budget: Budget) -> StoredFile:
    if stdin is not None and str(path) == "-":
        return StoredFile("stdin", spool(stdin, budget), "-")
    shown = visible(str(path))
    if not os.path.exists(path):
        raise UsageError("no such file or folder", shown)
    name = relative_name(str(path))
    if path.is_fifo() or path.is_char_device():
        with path.open("rb") as stream:
            path = spool(stream, budget)
    return StoredFile(name, path, shown)


def _manifest(path: Path) -> Manifest | None:
    from setterkit.store.testsets import parse_manifest

    return parse_manifest(path)


def _paired(listing: Listing, where: str, all_are_tests: bool = False) -> FoundTests:
    manifests = {
        file: manifest
        for file in listing.files
        if posixpath.basename(file.name) == MANIFEST and (manifest := _manifest(file.path))
    }
    listed = {
        f"{file.name.removesuffix(MANIFEST)}{test['name']}.in": (
            file,
            test | {"only": manifest.get("subtask")},
        )
        for file, manifest in manifests.items()
        for test in manifest["tests"]
    }
    files = [file for file in listing.files if file not in manifests] if manifests else listing.files
    pairing = pair_names([file.name for file in files], all_are_tests)
    tests = []
    for pair, name in zip(pairing.pairs, unwrapped([pair.name for pair in pairing.pairs]), strict=True):
        file, answer = files[pair.input], None if pair.answer is None else files[pair.answer]
        entry = listed.pop(file.name)[1] if file.name in listed else {}
        family, groups = str(entry.get("family") or "") or None, entry.get("groups")
        tests.append(
            StoredTest(
                pair.name if all_are_tests else name,
                file.path,
                answer.path if answer else None,
                file.shown,
                answer.shown if answer else None,
                family,
                family == "sample" if family else is_sample(name),
                file.name,
                answer.name if answer else "",
                tuple(map(str, groups)) if isinstance(groups, list) else None,
                entry.get("only"),
            )
        )
    listing.skipped[:0] = (
        *(Skipped(files[place].shown, "its test has another answer") for place in pairing.spare),
        *(Skipped(files[place].shown, "not named like a test") for place in pairing.others),
    )
    missing = (f"{file.shown.removesuffix(MANIFEST)}{test['name']}.in" for file, test in listed.values())
    notices = (
        *(Notice("missing-input", shown, _LOST) for shown in missing),
        *(Notice("missing-input", files[at].shown, "this answer has no input") for at in pairing.orphans),
        *listing.notices(),
    )
    manifest_of_all = next(iter(manifests.values())) if len(manifests) == 1 else None
    return FoundTests(where, tuple(tests), notices, tuple(listing.skipped), manifest_of_all)
