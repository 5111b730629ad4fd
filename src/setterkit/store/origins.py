"""What a test set was made from, in a form that shows whether it has changed since.

The manifest holds a digest of what each file meant, the same on every machine. Whether the reference
gives a set's answers depends on the machine too (its compiler, its headers), so that is remembered in the
user's cache, and found out again wherever it is not known.
"""

from __future__ import annotations

import ast
import contextlib
import json
import sys
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from setterkit.base.atomic import write_whole
from setterkit.base.folders import cache_dir
from setterkit.execute.build import Built, build
from setterkit.execute.records import Program
from setterkit.generate.plan import Plan
from setterkit.loader.meaning import input_meaning, plan_meaning, source_meaning
from setterkit.store.cache import cached
from setterkit.store.files import read_bytes
from setterkit.store.seeds import as_saved_plainly
from setterkit.store.solutions import jury_program
from setterkit.store.tests import StoredTest
from setterkit.store.testsets import Manifest, file_hash
from setterkit.store.workspace import ProblemFiles

Hashes = Iterable[tuple[str, str]]


def _digest(*value: Any) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def _yaml(path: Path, schema: str) -> dict[str, Any]:
    def load() -> dict[str, Any]:
        from setterkit.loader.yamlfile import load_yaml

        return dict(load_yaml(data, str(path), schema).data)

    data = read_bytes(path) if path.exists() else b""
    return cached(f"{schema}-data", data, load) if data else {}


def program_digest(program: Program) -> str:
    return _digest([source_meaning(name, source) for name, source in program.files])


def origins_of(problem: ProblemFiles, plan: Plan, seeds: Sequence[StoredTest]) -> dict[str, str]:
    """A digest for each file that decides the inputs, by the name that messages give it."""
    spec, planned = problem.spec, f"gen/{problem.name}.yaml"
    formats = [spec.input, *(subtask.input for subtask in spec.subtasks)]
    of_output = {field.name for field in spec.output.fields} if spec.output else set()
    of_output -= {field.name for field in spec.input.fields}
    numbers = {"count": str(plan.count), "seed": str(plan.seed), "effort": str(plan.effort)}
    found = {
        spec.input.source: _digest(
            input_meaning(_yaml(problem.root / spec.input.source, "problem"), of_output)
        ),
        planned: _digest(plan_meaning(_yaml(problem.root / planned, "plan") | numbers)),
    }
    code = {f"validators/{hook.file}" for fmt in formats for hook in fmt.hooks} | {f"gen/{problem.name}.py"}
    for name in sorted(code | {f"gen/{case.program}" for case in plan.cases if case.program}):
        if (problem.root / name).is_file():
            found[name] = program_digest(jury_program(problem, problem.root / name))
    for seed in seeds:
        found[seed.shown] = own = _digest(file_hash(seed.input), seed.sample)
        if seed.answer and seed.answer_shown:
            found[seed.answer_shown] = _digest(own, file_hash(seed.answer))
    return found


def first_change(then: dict[str, str], now: dict[str, str]) -> tuple[str, str] | None:
    """A file, and what became of it. One that was only renamed is the same."""
    old, new = set(then.values()), set(now.values())
    for name, digest in now.items():
        if digest not in old:
            return name, "has changed" if name in then else "was added"
    return next(((name, "was removed") for name, digest in then.items() if digest not in new), None)


def first_change_of_seeds(
    problem: ProblemFiles, manifest: Manifest, seeds: Sequence[StoredTest]
) -> tuple[str, str] | None:
    """For a set that records no origins, an imported one or an older tk's: its tests show its seeds."""
    tests, imported = manifest["tests"], manifest.get("generator") is None
    kept = [test for test in tests if imported or test.get("family") in ("sample", "seed")]
    # A small count, or a subtask, leaves seeds out.
    partial = not imported and (len(kept) == len(tests) or "subtask" in manifest)
    answers: dict[str, list[Path]] = {}
    for test in kept:
        answers.setdefault(test["sha256"], []).append(problem.testset_dir / f"{test['name']}.out")
    now = [(file_hash(seed.input), seed) for seed in seeds]
    for digest, seed in now:
        if digest not in answers and not partial:
            return seed.shown, "has changed or was added"
        if imported and seed.answer and seed.answer_shown:
            stored = [as_saved_plainly(read_bytes(path)) for path in answers[digest] if path.is_file()]
            if stored and as_saved_plainly(read_bytes(seed.answer)) not in stored:
                return seed.answer_shown, "has changed"
    if lost := answers.keys() - dict(now):
        name = next(test["name"] for test in kept if test["sha256"] in lost)
        return f"seeds/{problem.name}", f"has lost the input of test {name}"
    return None


class Confirmation:
    """Marks the sets whose answers this very reference gives, as the problem's checker sees them.

    Making one builds the reference. A set is known by the hashes of each input and its answer.
    """

    def __init__(self, problem: ProblemFiles, reference: Program) -> None:
        built, spec = build(reference), problem.spec
        self._key = None
        if isinstance(built, Built) and _is_whole(reference):
            made = built.folder.rglob("*") if reference.language.build else ()
            files = [path for path in (*made, *(problem.root / "checkers").rglob("*")) if path.is_file()]
            hashes = sorted((path.name, file_hash(path)) for path in files)
            listed = repr(spec.roster and spec.roster.tests)
            self._key = _digest(reference.key, spec.input_file, spec.output_file, listed, hashes)

    def _mark(self, tests: Hashes) -> Path:
        return cache_dir() / "confirmed" / _digest(self._key, sorted(tests))

    def covers(self, tests: Hashes) -> bool:
        return self._key is not None and self._mark(tests).exists()

    def save(self, tests: Hashes) -> None:
        if self._key is not None:
            with contextlib.suppress(OSError):  # a cache that cannot be written only costs time
                write_whole(self._mark(tests), b"")


def _is_whole(program: Program) -> bool:
    """Whether its build holds all of its code. A script may load more from elsewhere as it runs."""
    if program.language.build:
        return True
    known = {*sys.stdlib_module_names, *(Path(name).stem for name, _ in program.files)} - {
        "importlib",
        "runpy",
    }
    try:
        nodes = [node for _, source in program.files for node in ast.walk(ast.parse(source))]
    except (SyntaxError, ValueError, RecursionError):
        return False
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return program.files[0][0].endswith(".py") and all(name.partition(".")[0] in known for name in modules)
