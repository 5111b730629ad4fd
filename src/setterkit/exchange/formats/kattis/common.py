"""What the two versions of Kattis's problem package format share."""

from __future__ import annotations

import posixpath
import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from setterkit.base.visible import visible
from setterkit.exchange.formats.kattis.include import include_files
from setterkit.exchange.package import (
    MIB,
    Block,
    Package,
    PackedSolution,
    PackedTest,
    Written,
)
from setterkit.exchange.programs import checker_script, validator_script
from setterkit.statement.latex import escape, latex_body
from setterkit.store.tree import Link, Script

UNJUDGED = "other_solutions"
FOLDERS = {"WA": "wrong_answer", "PE": "wrong_answer", "TLE": "time_limit_exceeded"}  # any other is a crash

_PYTHON = '#!/bin/sh\nexec "$(command -v python3 || command -v pypy3)" "$(dirname "$0")/check.py" '
RUN = Script(f'{_PYTHON}"$@"\n'.encode())


def folder_for(verdict: str) -> str:
    return FOLDERS.get(verdict, "run_time_error")


def first_failure(package: Package, entry: PackedSolution) -> str:
    """The verdict of a judge that runs the samples first, and stops at a failure."""
    failed = {name: verdict for name, verdict in entry.verdicts if verdict != "AC"}
    return next((failed[test.name] for test in package.tests if test.name in failed), "WA")


def short_name(name: str) -> str:
    """Kattis wants only a-z and 0-9 in the name of a package's folder."""
    return re.sub("[^a-z0-9]", "", name.lower()) or "problem"


def file_name(name: str) -> str:
    return re.sub(r"^[.-]|[^A-Za-z0-9_.-]", "_", name)


def limits(package: Package, written: Written) -> dict[str, Any]:
    spec = package.kit.spec
    limits = {"memory": -(-spec.limits.memory_bytes // MIB), "output": -(-spec.limits.output_bytes // MIB)}
    if spec.limits.memory_bytes % MIB or spec.limits.output_bytes % MIB:
        written.notes.append(
            f"the limits are rounded up to whole MiB: memory {limits['memory']}, output {limits['output']}"
        )
    return limits


def rights(package: Package, written: Written) -> dict[str, Any]:
    spec = package.kit.spec
    written.notes.append(
        "the format needs a licence: problem.yaml says 'permission', "
        "the narrowest; name the rights owner there"
    )
    identity = uuid.uuid5(uuid.NAMESPACE_OID, f"setterkit {spec.name} {spec.title}")
    return {
        "uuid": str(identity),
        "license": "permission",
        "rights_owner": f"The authors of {spec.title}",
    }


def add_validators(package: Package, written: Written, checker_folder: str) -> list[str] | None:
    """Returns the arguments of the judge's own comparison, or None if the package has a checker instead."""
    written.files["input_validators/validate.py"] = validator_script(package.kit, 42, 43)
    case = [] if package.kit.rules.ignore_case else ["case_sensitive"]
    if package.kit.rules.mode == "kattis":
        return list(package.kit.rules.args)
    if package.compares_by("exact"):
        return [*case, "space_change_sensitive"]
    if package.compares_by("tokens"):
        return case
    written.files[f"{checker_folder}/check.py"] = checker_script(package.kit, "kattis")
    if package.kit.programs:
        written.files[f"{checker_folder}/build"] = Script(f"{_PYTHON}--build\n".encode())
        written.files[f"{checker_folder}/run"] = RUN
    return None


def legacy_checking(package: Package, written: Written, checker_folder: str) -> dict[str, str]:
    """As `add_validators`, but it returns the keys for a problem.yaml from before 2025."""
    flags = add_validators(package, written, checker_folder)
    if flags is not None:
        return {"validator_flags": " ".join(flags)} if flags else {}
    scores = " score" * (package.scored and package.has_program)
    return {"validation": f"custom{' interactive' * bool(package.kit.rules.interactor)}{scores}"}


class Data:
    """The folder data/. A test that is in several groups is written once, and linked from the others."""

    def __init__(self, written: Written) -> None:
        self.files = written.files
        self.homes: dict[str, str] = {}

    def add(self, group: str, tests: Iterable[PackedTest]) -> None:
        for test in tests:
            home = self.homes.setdefault(test.name, group)
            for suffix, content in ((".in", test.input), (".ans", test.answer)):
                target = posixpath.relpath(f"/{home}/{test.name}{suffix}", f"/{group}")
                self.files[f"data/{group}/{test.name}{suffix}"] = (
                    content if home == group else Link(target, content)
                )
            if test.dialogue and group == "sample":
                self.files[f"data/sample/{test.name}.interaction"] = test.dialogue

    def add_ungrouped(self, tests: tuple[PackedTest, ...]) -> None:
        self.add("sample", (test for test in tests if test.sample))
        self.add("secret", [test for test in tests if not test.sample] or tests)


def groups(blocks: Iterable[Block]) -> Iterator[tuple[str, Block]]:
    blocks = list(blocks)
    for index, block in enumerate(blocks, 1):
        yield f"secret/{index:0{len(str(len(blocks)))}}-{file_name(block.name)}", block


def subtask_arguments(block: Block) -> list[str]:
    """An imported group may hold tests that its drafted rules leave out."""
    return (
        [f"subtask={block.name}"]
        if not block.sample and all(block.name in test.subtasks for test in block.tests)
        else []
    )


def checker_arguments(package: Package, tests: Sequence[PackedTest], block: Block | None = None) -> list[str]:
    """The subtask to score by. Tests without points take the last that they are all in."""
    if not package.kit.rules.per_subtask:
        return []
    shared = [s.name for s in package.kit.spec.subtasks if all(s.name in test.subtasks for test in tests)]
    return [f"subtask={(block and block.subtask) or ''.join(shared[-1:])}"]


def add_grader(package: Package, written: Written, python_start: str) -> dict[str, list[str]]:
    """Returns the keys for problem.yaml."""
    files, languages = include_files(package, python_start)
    written.files.update(files)
    if "python3" in languages:
        written.notes.append("tell contestants to name a Python file as the module that the grader imports")
    return {"languages": languages} if languages else {}


def add_solutions(package: Package, written: Written, place: Callable[[PackedSolution], str | None]) -> None:
    """`place` gives a solution's folder in submissions/, or None where the format has none that fits."""
    spec = package.kit.spec
    named = " and ".join(filter(None, (spec.input_file, spec.output_file)))
    if named:
        written.notes.append(
            f"the format has only the standard streams, not {named}: change the statement, "
            f"and move a solution that uses the streams from {UNJUDGED}/ to submissions/accepted/"
        )
    for entry in package.solutions:
        passes, broken = entry.passes, any(verdict == "CE" for _, verdict in entry.verdicts)
        folder = None if named or passes or broken else place(entry)
        if folder is None and not named:
            why = (
                "it does not compile"
                if broken
                else "it passes every test"
                if passes
                else "no folder of submissions/ has its verdicts"
            )
            written.notes.append(f"{entry.name} is in {UNJUDGED}/, where the judge does not run it: {why}")
        name = file_name(entry.name)
        where = (
            f"submissions/{folder}"
            if folder
            else f"{UNJUDGED}/{'wrong' if entry.role == 'wrong' else 'right'}"
        )
        while any(path.startswith(f"{where}/{name}") for path in written.files):
            name = f"_{name}"
        # With headers, or with a name that is its class's, a program needs a folder of its own.
        if len(entry.files) > 1 or entry.files[0][0] != entry.name:
            written.files.update(
                (f"{where}/{name.replace('.', '_')}/{file}", data) for file, data in entry.files
            )
        else:
            written.files[f"{where}/{name}"] = entry.files[0][1]


def add_statements(package: Package, written: Written, folder: str) -> None:
    """As LaTeX: the legacy format and BAPCtools take nothing else. The judge adds the limits and samples."""
    texts = {one.language: latex_body(one) for one in package.statements}
    for language, title in package.titles.items():
        body, files, notes = texts.get(language, ("The statement is yet to be written.\n", {}, []))
        head = f"%% plainproblemname: {title}\n" * (escape(title) != title)
        text = f"{head}\\problemname{{{escape(title)}}}\n\n{body}"
        written.files[f"{folder}/problem.{language}.tex"] = text.encode()
        written.files.update((f"{folder}/{name}", path) for name, path in files.items())
        written.notes += notes


def add_attachments(package: Package, written: Written) -> None:
    """The format allows no folder among them."""
    for name, path in package.attachments:
        plain = file_name(name.replace("/", "-"))
        while f"attachments/{plain}" in written.files:
            plain = f"_{plain}"
        written.files[f"attachments/{plain}"] = path
        written.notes += [f"the attachment {visible(name)} is named {plain}"] * (plain != name)
