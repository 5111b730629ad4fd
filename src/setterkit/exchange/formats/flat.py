"""The `zip` format: numbered pairs for a plain upload, and the rest in a folder beside them."""

from __future__ import annotations

import json
import re
from collections.abc import Callable

from setterkit.base.errors import UsageError
from setterkit.check.records import plain_number
from setterkit.exchange.package import (
    MIB,
    Package,
    Written,
    dialogue_files,
    markdown_files,
    solution_files,
)
from setterkit.exchange.programs import checker_script, validator_script

_EXTRAS = "problem"
_EXAMPLE = re.compile(r"((?:[A-Za-z_][A-Za-z_.-]*/)?(?:[A-Za-z_][A-Za-z_.-]*)?)([0-9]{1,6})([A-Za-z_.-]*)")


def namer(naming: str) -> Callable[[int], tuple[str, str]]:
    """`naming` is the first test's two names, which also give the first number and its width."""
    found = [_EXAMPLE.fullmatch(name.strip()) for name in naming.split("," if "," in naming else "/")]
    names = [match for match in found if match and not match[0].lower().startswith(f"{_EXTRAS}/")]
    if (
        len(found) != 2
        or len(names) != 2
        or names[0][0].lower() == names[1][0].lower()
        or names[0][2] != names[1][2]
    ):
        hint = (
            "give the first test's input and answer, with the same number in both: "
            "01.in,01.out or input1.txt,output1.txt"
        )
        raise UsageError(f"--naming cannot be '{naming}'", hint=hint)

    def pair(index: int) -> tuple[str, str]:
        first, second = (f"{name[1]}{int(name[2]) + index:0{len(name[2])}}{name[3]}" for name in names)
        return first, second

    return pair


def write_flat(package: Package) -> Written:
    written, options, spec = Written(), package.options, package.kit.spec
    pair = namer(options.naming)
    names = {test.name: pair(index) for index, test in enumerate(package.tests)}
    for test in package.tests:
        written.files.update(zip(names[test.name], (test.input, test.answer), strict=True))
    rules = package.kit.rules
    needs = "the interactor" if rules.interactor else f"the checker (mode {rules.mode})"
    if options.tests_only:
        written.notes.append(
            f"only the tests are written: the judge has neither the limits, the scores nor {needs}"
        )
        return written
    program = "interactor.py" if rules.interactor else "checker.py"
    if rules.interactor and options.protocol == "cms":
        raise UsageError("an interactor is exported for --protocol testlib or kattis only")
    if rules.passes > 1 and options.protocol != "kattis":
        raise UsageError("only Kattis's convention can ask for another pass", hint="add --protocol kattis")
    if rules.per_subtask and options.protocol == "cms":
        raise UsageError(
            "CMS's convention tells a checker no subtask", hint="use --protocol testlib or kattis"
        )
    settings = {
        "title": spec.title,
        "seconds": plain_number(spec.limits.seconds),
        "memory_mib": plain_number(spec.limits.memory_bytes / MIB),
        "output_mib": plain_number(spec.limits.output_bytes / MIB),
        "processes": spec.limits.processes,
        "input_file": spec.input_file,
        "output_file": spec.output_file,
        "submit": spec.submit,
        "passes": rules.passes,
        "round": {"total": spec.digits, "subtasks": {one.name: one.digits for one in spec.subtasks}},
        "grader": [f"grader/{name}" for name, _ in package.grader],
        "checker": {
            "per_subtask": rules.per_subtask,
            "program": program,
            "protocol": options.protocol,
            "full_score": plain_number(options.full_score),
        },
        "samples": [names[test.name][0] for test in package.tests if test.sample],
        "blocks": [
            {
                "name": block.name,
                **({"subtask": block.subtask} if block.subtask not in (None, block.name) else {}),
                "points": plain_number(block.points),
                "tests": [names[test.name][0] for test in block.tests],
            }
            for block in package.blocks
        ],
    }
    scale = options.full_score if package.scored or options.protocol != "kattis" else None
    written.files[f"{_EXTRAS}/problem.json"] = (
        json.dumps(settings, indent=2, ensure_ascii=False).encode() + b"\n"
    )
    written.files[f"{_EXTRAS}/validator.py"] = validator_script(package.kit, 0, 1)
    written.files[f"{_EXTRAS}/{program}"] = checker_script(
        package.kit, options.protocol, None if options.pass_fail else scale
    )
    written.files |= markdown_files(package, f"{_EXTRAS}/", lambda one: one.markdown(samples=False))
    written.files.update(dialogue_files(f"{_EXTRAS}/samples", package.tests))
    written.files.update((f"{_EXTRAS}/grader/{name}", source) for name, source in package.grader)
    written.files.update(solution_files(f"{_EXTRAS}/solutions", package.solutions))
    written.notes.append(
        "a plain upload reads only the tests: enter the limits and "
        f"scores of {_EXTRAS}/problem.json on the judge, "
        f"and give it {needs}, {_EXTRAS}/{program}, or it compares in its own way"
    )
    return written
