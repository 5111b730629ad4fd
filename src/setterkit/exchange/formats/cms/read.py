"""A task of CMS. Only a generator is run, in the sandbox, and only for an input that the task lacks."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from setterkit.base.errors import UsageError
from setterkit.check.records import plain_number
from setterkit.exchange.folder import Folder, Settings
from setterkit.exchange.formats.cms.names import GRADER_SUFFIXES, LANGUAGE_FILES
from setterkit.exchange.formats.cms.scores import GenFile, read_groups, read_plan, scoring_of
from setterkit.exchange.formats.kattis.common import file_name
from setterkit.exchange.formats.kattis.read.programs import expecting
from setterkit.exchange.incoming import Incoming, IncomingTest, Site, limits_text
from setterkit.exchange.runtime.cms import AS_KATTIS, unpacked
from setterkit.execute.languages import language_of
from setterkit.jury.scoring import most_of
from setterkit.store.files import read_bytes
from setterkit.store.testsets import file_hash
from setterkit.store.tree import Content

_ITALIAN = {"nome": "title", "timeout": "time_limit", "memlimit": "memory_limit"}


def read_task(package: Folder, site: Site) -> Incoming:
    task = package.settings(package.root / "task.yaml")
    task = replace(task, data={_ITALIAN[k]: task.data[k] for k in _ITALIAN if k in task.data} | task.data)
    outputs = task.text("output_only").lower() in ("true", "yes", "on", "1")
    if task.text("output_only_testcases") or task.text("output_optional_testcases"):
        raise UsageError("tk takes either programs or outputs, and this task takes both", task.shown)
    rules, programs = _judge(package, task, site, outputs)
    plan, talks = read_plan(package), "interactor" in rules
    count, groups = read_groups(package, task, plan, partial=bool(programs))
    shown = _shown_files(package)
    hashes = {file_hash(path) for path in shown.values()}
    tests = [
        replace(test, sample=file_hash(test.input) in hashes)
        for test in _tests(
            package, site, plan, count, rules.get("interactor", {}).get("protocol") == "kattis"
        )
    ]
    scoring = scoring_of(task, groups, [test.shown for test in tests])
    grader = {} if outputs else _grader(package, "stub" if talks else "grader")
    solutions = _solutions(package, site, grader, f"score 0..{plain_number(round(most_of(scoring), 6))}")
    lacking = next((test for test in tests if test.answer is None), None)
    if lacking and not (talks or any(Path(file).stem == "solution" for file in solutions)):
        raise UsageError(
            "this test has no answer in output/, and sol/ has no solution to give one", lacking.shown
        )
    programs |= {f"reference/{site.name}/grader/{name}": source for name, source in grader.items()}
    title, tests = " ".join(task.text("title").split()), sorted(tests, key=lambda test: not test.sample)
    return Incoming(
        shown=task.shown,
        title=title or site.title,
        texts=_for_contestants(package, task, shown),
        limits=_limits(task, outputs, talks, package.notes),
        rules=rules,
        programs=programs,
        solutions=solutions,
        tests=tuple(tests),
        scoring=scoring,
        notes=package.notes,
    )


def _limits(task: Settings, outputs: bool, talks: bool, notes: list[str]) -> str:
    """CMS has no limit on output, and with outputs handed in, none on the jury's programs."""
    seconds, memory = task.number("time_limit", 60), task.number("memory_limit", 2048)
    if not (outputs or (task.text("time_limit") and task.text("memory_limit"))):
        notes.append("a limit that task.yaml lacks is none on CMS; here it is 60 s or 2048 MiB")
    named = {
        key: task.text(f"{key[:-3]}file") if f"{key[:-3]}file" in task.data else f"{key}.txt"
        for key in ("input", "output")
    }
    files = {key: name for key, name in named.items() if name and not talks}
    return limits_text(seconds, memory, files, outputs)


def _judge(
    package: Folder, task: Settings, site: Site, outputs: bool
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The content of checkers/NAME.yaml, and the program's files."""
    manager = {} if outputs else _program(package, site, "manager", "check/manager", "cor/manager")
    files = manager or _program(package, site, "checker", "check/checker", "cor/correttore")
    if not files:
        return {"mode": "lines"}, {}
    (main, source), *_ = files.items()
    called: dict[str, Any] = {"program": f"{site.name}/{main}", "protocol": "cms"}
    files = {f"checkers/{site.name}/{name}": content for name, content in files.items()}
    if not manager:
        return {"mode": "custom", **called, "verbatim": True}, files
    passes = int(task.number("num_processes", 1))
    if b"`tk export`" in source[:1000] and b"CMS's manager" in source[:1000]:
        return {"interactor": called | {"protocol": "kattis", "args": [AS_KATTIS]}, "passes": passes}, files
    if passes != 1:
        raise UsageError("tk cannot run several processes of a solution at once", task.shown)
    usual = ("fifo_io", "std_io") if _grader(package, "stub") else ("std_io", "fifo_io")
    return {"interactor": called | {"user_io": task.choice("user_io", *usual)}}, files


def _program(package: Folder, site: Site, role: str, *places: str) -> dict[str, bytes]:
    """A script that CMS would run, or else the source beside its binary. The main file comes first."""
    for path in (package.root / place for place in places):
        if package.holds(path) and b"python" in (source := package.read(path)).partition(b"\n")[0][:100]:
            return {f"{role}.py": source}
        beside = sorted(path.parent.glob(f"{path.name}.*"))
        for each in (each for each in beside if language_of(each, site.languages) and package.holds(each)):
            program = site.program(package.real(each), package.shown(each))
            return {role + each.suffix: program.source, **_included(package, each, program.files)}
        if path.is_file():
            hint = f"put its source beside it, such as {path.name}.cpp"
            raise UsageError(f"tk cannot build this {role}", package.shown(path), hint=hint)
    return {}


def _included(package: Folder, main: Path, files: tuple[tuple[str, bytes], ...]) -> dict[str, bytes]:
    return {name: source for name, source in files[1:] if package.has(main.parent / name)}


def _tests(package: Folder, site: Site, plan: GenFile, count: int, ours: bool) -> Iterator[IncomingTest]:
    """`ours`: an input may hold its subtask and its answer, as `runtime.cms` packs them."""
    for index in range(count):
        path, answer = (package.root / f"{side}/{side}{index}.txt" for side in ("input", "output"))
        test = IncomingTest(
            package.shown(path), path, package.real(answer) if package.holds(answer) else None, False
        )
        if package.holds(path):
            test = replace(test, input=package.real(path))
        elif index < len(plan.lines):
            site.progress("generating", index, count)
            test = replace(test, input=_generated(package, site, *plan.lines[index]))
        else:
            raise UsageError("this test is missing, and gen/GEN has no line for it", test.shown)
        if ours:
            subtask, input, _ = unpacked(read_bytes(test.input))
            (path := site.scratch / f"input{index}.txt").write_bytes(input)
            test = replace(test, input=path, args=(AS_KATTIS, f"subtask={subtask}") if subtask else None)
        yield test


def _generated(package: Folder, site: Site, line: int, text: str) -> Path:
    where, hint = package.shown(package.root / "gen/GEN"), "make input/ and output/ with the task's own tools"
    if text.startswith("#COPY:"):
        path = Path(os.path.normpath(package.root / text[6:].strip().replace("\0", "")))
        if not (path.is_relative_to(package.root) and package.holds(path)):
            raise UsageError("the package has no such file to copy", where, line)
        return package.real(path)
    sources = (path for path in package.entries(package.root / "gen") if language_of(path, site.languages))
    if not (source := next((path for path in sources if path.stem in ("generator", "generatore")), None)):
        raise UsageError("input/ lacks this test, and there is no gen/generator.EXT", where, line, hint)
    program = site.program(source, package.shown(source))
    files = (program.files[0], *_included(package, source, program.files).items())
    return site.generated(replace(program, files=files), text, where, line, hint=hint)[0]


def _grader(package: Folder, stem: str) -> dict[str, bytes]:
    folder = package.root / "sol"
    sources = [path for end in GRADER_SUFFIXES.values() if package.holds(path := folder / (stem + end))]
    others = [path.name for path in package.entries(folder) if path.stem == stem and path not in sources]
    if others and not sources:
        raise UsageError("a grader is in C, C++, Python or Java", package.shown(folder / others[0]))
    package.notes.extend(f"sol/{name} is left out: a grader is in C, C++, Python or Java" for name in others)
    headers = [path for path in package.entries(folder) if path.suffix == ".h" and sources]
    return {path.name: package.read(path) for path in (*sources, *headers)}


def _solutions(package: Folder, site: Site, grader: dict[str, bytes], any_score: str) -> dict[str, bytes]:
    """The format says only which is the reference, so the rest may get any score."""
    top, files, unknown = package.root / "sol", dict[str, bytes](), 0
    graded = {one.name for name in grader if (one := language_of(name, site.languages))}
    paths = [
        path for part in ("right", "", "wrong") for path in package.entries(top / part) if path.is_file()
    ]
    programs = {}
    for path in sorted(
        paths, key=lambda path: (path.stem not in ("solution", "soluzione"), path.suffix != ".cpp")
    ):
        language, loose = language_of(path, site.languages), path.parent == top
        apart = loose and path.stem.startswith(("grader", "stub", "template"))
        if language and not apart and (language.name in graded or not (loose and graded)):
            programs[path] = site.program(package.real(path), package.shown(path))
    modules = {path.parent / name for path, program in programs.items() for name, _ in program.files[1:]}
    for at, (path, program) in enumerate(programs.items()):
        is_reference = not at and path.stem in ("solution", "soluzione") and path.parent.name != "wrong"
        if not is_reference and (
            path in modules or (path.parent == top and program.source in files.values())
        ):
            continue
        home = f"reference/{site.name}" + "/wrong" * (not is_reference and path.parent != top / "right")
        name = f"solution{path.suffix}" if is_reference else file_name(path.name)
        while f"{home}/{name}" in files:
            name = f"_{name}"
        unsorted = path.parent == top and not is_reference
        files[f"{home}/{name}"] = expecting(program.source, path.suffix, any_score * unsorted)
        included = _included(package, path, program.files)
        files |= {f"{home}/{file}": source for file, source in included.items() if file not in grader}
        unknown += unsorted
    if unknown:
        package.notes.append(
            f"CMS gives solutions no verdicts, so {unknown} are in wrong/, with 'expect: {any_score}'"
        )
    if not any(Path(file).stem == "solution" for file in files):
        package.notes.append("there is no sol/solution.EXT or sol/soluzione.EXT, so there is no reference")
    return files


def _shown_files(package: Folder) -> dict[Path, Path]:
    """The attachments, and what lies beside the statement. A test that is among them is a sample."""
    folders = (package.root / name for name in ("att", "statement", "testo"))
    return {
        path: package.real(path) for folder in folders for path in package.entries(folder) if path.is_file()
    }


def _for_contestants(package: Folder, task: Settings, shown: dict[Path, Path]) -> dict[str, Content]:
    main = task.text("primary_language", "it")
    codes = {file: code for code, file in LANGUAGE_FILES.items()}
    codes |= dict.fromkeys(("statement", "testo"), main if main in LANGUAGE_FILES else "en")
    files: dict[str, Content] = {}
    for path, real in shown.items():
        if path.parent.name == "att":
            files[f"attachments/{path.name}"] = real
        elif path.suffix == ".pdf" and path.stem in codes:
            files[f"statement.{codes[path.stem]}.pdf"] = real
    if not any(file.startswith("statement.") for file in files):
        package.notes.append("the task has no statement as a PDF")
    return files
