"""A problem's hand-made tests: its samples, and the counterexamples that were kept."""

from __future__ import annotations

import contextlib
import itertools
import os
from dataclasses import replace
from pathlib import Path

from setterkit.base.atomic import write_new
from setterkit.base.errors import SpecError
from setterkit.store.files import read_bytes
from setterkit.store.pairing import distinct_names, natural_key, pair_names
from setterkit.store.tests import StoredTest
from setterkit.store.unpack import open_files
from setterkit.store.workspace import ProblemFiles


def _kept_dir(problem: ProblemFiles) -> Path:
    return problem.workspace / "seeds" / problem.name


def seed_tests(problem: ProblemFiles) -> tuple[StoredTest, ...]:
    """The samples, then the rest. A shipped problem also has those that were kept in the workspace."""
    found = _tests_in(problem.seeds_dir, problem)
    if _kept_dir(problem).resolve() != problem.seeds_dir.resolve():
        found += [
            replace(test, sample=False, family="seed") for test in _tests_in(_kept_dir(problem), problem)
        ]
    found.sort(key=lambda test: (not test.sample, natural_key(test.name)))
    names = distinct_names(test.name for test in found)
    return tuple(replace(test, name=name) for test, name in zip(found, names, strict=True))


def _tests_in(folder: Path, problem: ProblemFiles) -> list[StoredTest]:
    if not folder.is_dir():
        return []
    with open_files(folder, nested=False) as listing:
        files = listing.files
    shown = [f"seeds/{problem.name}/{file.name}" for file in files]
    pairing = pair_names([file.name for file in files])
    if pairing.orphans:
        raise SpecError(
            "this answer has no input", shown[pairing.orphans[0]], hint="add its .in file, or remove it"
        )
    tests = []
    for pair in pairing.pairs:
        sample = pair.name.lower().startswith(("sample", "example"))
        answer = (None, None) if pair.answer is None else (files[pair.answer].path, shown[pair.answer])
        family = "sample" if sample else "seed"
        tests.append(
            StoredTest(
                pair.name, files[pair.input].path, answer[0], shown[pair.input], answer[1], family, sample
            )
        )
    return tests


def samples(problem: ProblemFiles) -> tuple[StoredTest, ...]:
    return tuple(test for test in seed_tests(problem) if test.sample)


def statement(problem: ProblemFiles) -> str | None:
    path = problem.seeds_dir / "statement.md"
    if not path.is_file():
        return None
    try:
        return read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SpecError("this is not UTF-8", problem.shown(path), line, "save it as UTF-8") from None


def add_seed(
    problem: ProblemFiles, input: bytes, answer: bytes | None = None, stem: str = "counterexample"
) -> Path:
    """Keeps the input in the workspace under a free name, unless a seed has it already."""
    for test in seed_tests(problem):
        if test.input.stat().st_size == len(input) and read_bytes(test.input) == input:
            return test.input
    folder = _kept_dir(problem)
    folder.mkdir(parents=True, exist_ok=True)
    for number in itertools.count(1):
        path = folder / f"{stem}-{number}.in"
        if not os.path.lexists(path.with_suffix(".out")):
            with contextlib.suppress(FileExistsError):
                write_new(path, input)
                break
    if answer is not None:
        write_new(path.with_suffix(".out"), answer)
    return path
