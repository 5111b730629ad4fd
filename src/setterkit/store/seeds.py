"""A problem's hand-made tests: its samples, and the counterexamples that were kept."""

from __future__ import annotations

import codecs
import contextlib
import itertools
import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path

from setterkit.base.atomic import write_new, write_whole
from setterkit.base.errors import SpecError
from setterkit.base.folders import cache_dir, session_dir
from setterkit.base.visible import visible
from setterkit.store.entry_names import is_litter
from setterkit.store.files import read_bytes
from setterkit.store.pairing import ARCHIVE_SUFFIX, distinct_names, natural_key, pair_names, read_name
from setterkit.store.statements import ATTACHMENTS, PICTURE
from setterkit.store.tests import StoredTest
from setterkit.store.testsets import file_hash
from setterkit.store.unpack import open_files
from setterkit.store.workspace import ProblemFiles

# Never a test, even where any line of text would be a valid input.
_NOTE = r"(?i)\.md$|(^|/)(read_?me|notes?|todo|licen[cs]e|statement)(\.txt)?$|^groups\.json$"
_OF_STATEMENT = rf"{PICTURE}|\.tex$|^{ATTACHMENTS}/"


def _kept_dir(problem: ProblemFiles) -> Path:
    return problem.workspace / "seeds" / problem.name


def as_saved_plainly(data: bytes) -> bytes:
    """Without what an editor does to a whole file: a byte-order mark, CRLF, no final newline."""
    data = re.sub(rb"\r\r?\n|\r", b"\n", data.removeprefix(codecs.BOM_UTF8))
    return data + b"\n" * bool(data and not data.endswith(b"\n"))


def seed_tests(problem: ProblemFiles) -> tuple[StoredTest, ...]:
    """The samples, then the rest. A shipped problem also has those that were kept in the workspace."""
    found = list(_tests_in(problem.seeds_dir, problem))
    if _kept_dir(problem).resolve() != problem.seeds_dir.resolve():
        kept = _tests_in(_kept_dir(problem), problem)
        found += [replace(test, sample=False, family="seed") for test in kept]
    found.sort(key=lambda test: (not test.sample, natural_key(test.name)))
    names = distinct_names(test.name for test in found)
    return tuple(replace(test, name=name) for test, name in zip(found, names, strict=True))


def _tests_in(folder: Path, problem: ProblemFiles) -> Iterator[StoredTest]:
    if not folder.is_dir():
        return
    with open_files(folder, nested=False) as listing:
        files = [
            file for file in listing.files if not any(re.search(p, file.name) for p in (_NOTE, _OF_STATEMENT))
        ]
    shown = [visible(f"seeds/{problem.name}/{file.name}") for file in files]
    pairing = pair_names([file.name for file in files])

    def is_input(place: int) -> bool:
        return _fits(problem, _as_input(problem, read_bytes(files[place].path)))

    for link in (each for each in listing.skipped if not each.litter):
        raise SpecError(
            f"this cannot be a seed: {link.reason}", link.shown, hint="put a plain file in its place"
        )
    for place in pairing.orphans:
        raise SpecError("this answer has no input", shown[place], hint="add its .in file, or remove it")
    for place in pairing.spare:
        raise SpecError("this test has another answer", shown[place], hint="keep one of the two")
    for place in pairing.others:
        if ARCHIVE_SUFFIX.search(shown[place]):
            raise SpecError(
                "seeds are not read from an archive", shown[place], hint="unpack it, or move it away"
            )
        if is_input(place):
            hint = "end its name in .in, or move it away"
            raise SpecError("this is a valid input, but it is not named like a test", shown[place], hint=hint)
    for pair in pairing.pairs:
        file, sample = files[pair.input], pair.name.lower().startswith(("sample", "example"))
        unmarked = read_name(file.name).role == "bare" and not re.search(r"\d", file.name)
        if unmarked and pair.answer is None and not is_input(pair.input):
            continue  # a note, such as ideas.txt
        answer = (None, None) if pair.answer is None else (files[pair.answer].path, shown[pair.answer])
        family = "sample" if sample else "seed"
        test = StoredTest(pair.name, file.path, answer[0], shown[pair.input], answer[1], family, sample)
        if not is_imported(problem, test):
            input = _clean(test.input, partial(_as_input, problem))
            test = replace(test, input=input, answer=test.answer and _clean(test.answer, as_saved_plainly))
        yield test


def is_imported(problem: ProblemFiles, test: StoredTest) -> bool:
    """A package's test keeps its bytes, and its answer may be a mere hint for the checker."""
    return problem.spec.roster is not None and file_hash(test.input) in problem.spec.roster.by_hash


def _fits(problem: ProblemFiles, data: bytes) -> bool:
    """Whatever the guarantees in code would say."""
    from setterkit.validate.api import is_valid

    return is_valid(problem.spec.input, data, lambda _: lambda values: True)


def _as_input(problem: ProblemFiles, data: bytes) -> bytes:
    """Blanks at the end of a line or of the file go too, unless the format has a place for them."""
    plain = as_saved_plainly(data)
    trimmed = b"\n".join(line.rstrip(b" \t") for line in plain.rstrip().split(b"\n")) + b"\n"
    return trimmed if trimmed != plain and _fits(problem, trimmed) and not _fits(problem, plain) else plain


def _clean(path: Path, mend: Callable[[bytes], bytes]) -> Path:
    """The file itself if it is saved plainly, or else a copy that lasts as long as this process."""
    data = read_bytes(path)
    if (plain := mend(data)) != data:
        path = session_dir() / f"seed-{sha256(plain).hexdigest()}"
        write_whole(path, plain)
    return path


def add_seed(
    problem: ProblemFiles, input: bytes, answer: bytes | None = None, stem: str = "counterexample"
) -> Path:
    """Keeps the input in the workspace under a free name, unless a seed has it already."""
    folder = _kept_dir(problem)
    for path in sorted({*folder.rglob("*"), *problem.seeds_dir.rglob("*")}):
        is_input = path.is_file() and read_name(path.name).role in ("input", "bare")
        if is_input and not is_litter(path.name) and as_saved_plainly(read_bytes(path)) == input:
            return path
    for number in itertools.count(1):
        path = folder / f"{stem}-{number}.in"
        if not os.path.lexists(path.with_suffix(".out")):
            with contextlib.suppress(FileExistsError):
                write_new(path, input)
                break
    if answer is not None:
        write_new(path.with_suffix(".out"), answer)
    return path


def save_failure(problem: ProblemFiles, input: bytes) -> str:
    """Keeps an input that the jury's programs fail on, outside the seeds. Returns its path, to be shown."""
    name = f"failures/{problem.name}-{sha256(input).hexdigest()[:10]}.in"
    try:
        write_whole(path := problem.workspace / name, input)
    except OSError:  # the workspace may be read-only
        write_whole(path := cache_dir() / name, input)
    return visible(name if path == Path.cwd() / name else str(path))
