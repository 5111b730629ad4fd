"""A task's checker or manager, and its graders. CMS builds none of the jury's own programs."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import PurePath
from typing import Any

from setterkit.base.errors import UsageError
from setterkit.check.rules import CheckingProgram
from setterkit.exchange.bundle import script
from setterkit.exchange.formats.cms.names import GRADER_SUFFIXES
from setterkit.exchange.package import Package, Written
from setterkit.exchange.programs import checking, talking
from setterkit.exchange.runtime import cms, serve
from setterkit.exchange.runtime.foreign import Foreign, binary_of
from setterkit.execute.languages import language_of
from setterkit.execute.program import imported_files
from setterkit.store.graders import java_main, python_main
from setterkit.store.tree import Script


def add_judge(package: Package, written: Written, talks: bool) -> dict[str, Any]:
    """Returns the keys for task.yaml."""
    kit, rules, scores = package.kit, package.kit.rules, not package.options.pass_fail
    role, file = ("interactor", "check/manager") if talks else ("checker", "check/checker")
    called = rules.interactor or (rules.program if rules.mode == "custom" else None)
    keys = {"num_processes": rules.passes, "user_io": "fifo_io" if called and called.fifo_io else "std_io"}
    if called and called.protocol == "cms" and (talks or called.verbatim):
        if own := scores and _as_it_is(called, kit.program(role), file):
            written.files.update(own)
            return keys if talks else {}
        if talks:
            raise UsageError(
                "a manager goes to CMS as it is: in C, C++ or one file of Python, "
                "with no 'args', 'full_score' or --pass-fail"
            )
    if talks:
        talk = talking(kit) if rules.interactor else partial(cms.talk_by_checker, checking(kit))
        main = partial(cms.serve_manager, talk, scores)
        written.files[file] = Script(
            script(f"CMS's manager.\n\nArguments: {cms.serve_manager.__doc__}", main)
        )
        if kit.programs:
            written.notes.append("the manager starts a process, which CMS allows only in a contest with Java")
        if rules.passes > 1:
            written.notes.append(
                "CMS holds the passes together to the time limit, and always starts them all"
            )
        return keys
    if not (package.compares_by("lines") and not rules.ignore_case):
        check = partial(cms.by_subtask, checking(kit)) if rules.per_subtask else checking(kit)
        main = partial(serve.serve_cms, check, Fraction(1) if scores else None)
        written.files[file] = Script(script(f"CMS's checker.\n\nArguments: {serve.serve_cms.__doc__}", main))
    return {}


def _as_it_is(called: CheckingProgram, program: Foreign, file: str) -> dict[str, Script | bytes]:
    """One that was written for CMS needs nothing around it. A binary has its source beside it."""
    (main, source), *others = program.files
    if replace(called, args=(), full_score=None) != called:
        return {}
    if program.binary:
        beside = {f"check/{name}": content for name, content in others}
        return {file: Script(binary_of(program)), file + PurePath(main).suffix: source, **beside}
    if main.endswith(".py") and not others:
        return {file: Script(b"#!/usr/bin/env python3\n" * (not source.startswith(b"#!")) + source)}
    return {}


def add_grader(package: Package, written: Written, task: str, stem: str) -> None:
    """CMS takes one source for each language, named `stem`, and headers. A submission is named `task`."""
    files, graded = dict(package.grader), []

    def refuse(name: str, what: str, hint: str) -> UsageError:
        return UsageError(f"CMS {what}", f"reference/{package.kit.spec.name}/grader/{name}", hint=hint)

    for name, source in files.items():
        if not (language := language_of(name)):
            if not name.endswith(".h"):
                raise refuse(name, "takes only headers that end in .h", "rename it")
            written.files[f"sol/{name}"] = source
            continue
        kind = language.name.replace("pypy", "python")
        if kind in graded:
            raise refuse(name, f"builds one file of {kind} with a submission", "join the files")
        if kind == "java" and java_main({name: source}) != stem:
            raise refuse(name, f"starts the class {stem}", "give it that name, and main()")
        if kind == "python" and not (python_main(files) and f"{task}.py" in imported_files(source)):
            raise refuse(name, f"runs {stem}.py, and saves a submission as {task}.py", f"import it as {task}")
        written.files[f"sol/{stem}{GRADER_SUFFIXES[kind]}"] = source
        graded.append(kind)
    if files and not graded:
        raise refuse(min(files), "takes headers only with a grader", f"add an empty {stem}.cpp")
    if graded:
        written.notes.append(f"only these have a grader, so allow no other language: {', '.join(graded)}")
