"""A contestant's folder or archive of outputs, matched with tests by name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from setterkit.store.pairing import NameParts, is_sample, loose_key, read_name, unwrapped
from setterkit.store.tests import StoredTest
from setterkit.store.unpack import StoredFile, open_files


@dataclass(frozen=True)
class Outputs:
    by_test: dict[str, StoredFile]
    unmatched: tuple[StoredFile, ...]
    warnings: tuple[str, ...]  # on the files that were skipped


@contextmanager
def open_outputs(
    path: Path, tests: Sequence[StoredTest], name_encoding: str | None = None
) -> Iterator[Outputs]:
    """A file that could be of two tests is of neither."""
    with open_files(path, name_encoding=name_encoding) as listing:
        inputs = {test.input.resolve() for test in tests}
        answers = {test.answer.resolve() for test in tests if test.answer}
        files = [
            f for f in listing.files if read_name(f.name).role != "input" and f.path.resolve() not in inputs
        ]
        # Where the outputs lie among the tests, the jury's answer must not stand in for a missing one.
        theirs = [file for file in files if file.path.resolve() not in answers]
        by_test = _matched(theirs, tests)
        if not by_test and len(theirs) < len(files):
            theirs, by_test = files, _matched(files, tests)
        used = set(by_test.values())
        unmatched = tuple(file for file in theirs if file not in used)
        yield Outputs(by_test, unmatched, tuple(notice.text for notice in listing.notices()))


def _matched(files: list[StoredFile], tests: Sequence[StoredTest]) -> dict[str, StoredFile]:
    readings = {file: reading for file in files if (reading := read_name(file.name)).role != "other"}
    ranked = sorted(
        readings, key=lambda file: (not readings[file].word.startswith("ou"), not readings[file].word)
    )
    titles = [readings[file].title for file in ranked]
    wrappers = titles[0].count("/") - unwrapped(titles)[0].count("/") if titles else 0
    by_test: dict[str, StoredFile] = {}
    used: set[StoredFile] = set()
    for key in (str, _loose_title, _last_number):
        owners = defaultdict(list)
        for test in tests:
            owners[key(test.name)].append(test.name)
        for depth in range(wrappers + 1):
            for file, title in zip(ranked, titles, strict=True):
                names = owners.get(key(title.split("/", depth)[-1]), [])
                if len(names) == 1 and names[0] not in by_test and file not in used:
                    by_test[names[0]] = file
                    used.add(file)
    return by_test


def _loose_title(title: str) -> str:
    *folders, stem = title.split("/")
    return "/".join(loose_key(NameParts("bare", tuple(folders), stem)))


def _last_number(title: str) -> str:
    """`clouds07` and `007` are both 7. A sample, or a name with a folder or two numbers, stays as it is."""
    match = re.fullmatch(r"[^/0-9]*?0*([0-9]+)", title)
    return match[1] if match and not is_sample(title) else title
