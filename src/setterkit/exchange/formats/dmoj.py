"""The `dmoj` format: a problem's folder for the DMOJ judge, with its init.yml."""

from __future__ import annotations

from functools import partial
from typing import Any

from setterkit.check.records import plain_number
from setterkit.exchange.bundle import plugin
from setterkit.exchange.package import (
    Package,
    Written,
    dialogue_files,
    markdown_files,
    solution_files,
    yaml_file,
)
from setterkit.exchange.programs import checking, talking, validator_script
from setterkit.exchange.runtime.dmoj import checker, grader
from setterkit.statement.markdown import with_brackets


def write_dmoj(package: Package) -> Written:
    written, spec, rules = Written(), package.kit.spec, package.kit.rules
    # Without binary_data the judge would change the line ends of inputs and answers.
    init: dict[str, Any] = {"binary_data": True, "output_limit_length": spec.limits.output_bytes}
    if rules.interactor:
        init["custom_judge"] = "grader.py"
        make: partial[Any] = partial(
            grader, talking(package.kit), partial_scores=not package.options.pass_fail
        )
        written.files["grader.py"] = plugin("Talks to a solution, inside the DMOJ judge.", "Grader", make)
    elif package.compares_by("exact") and not rules.ignore_case:
        init["checker"] = "identical"
    else:
        init["checker"] = "checker.py"
        make = partial(checker, checking(package.kit), partial_scores=not package.options.pass_fail)
        written.files["checker.py"] = plugin("Checks an output, inside the DMOJ judge.", "check", make)
    if named := " and ".join(filter(None, (spec.input_file, spec.output_file))):
        written.notes.append(
            f"DMOJ has only the standard streams, not {named}: change the statement and the solutions"
        )
    init["test_cases"] = [
        {
            "points": plain_number(block.points),
            "batched": [
                {"in": f"tests/{test.name}.in", "out": f"tests/{test.name}.out"} for test in block.tests
            ],
        }
        for block in package.blocks
    ]
    limits = f"{spec.limits.seconds:g} s and {-(-spec.limits.memory_bytes // 1024)} KB"
    written.files["init.yml"] = f"# Set on the site: {limits}.\n".encode() + yaml_file(init)
    for test in package.tests:
        written.files |= {f"tests/{test.name}.in": test.input, f"tests/{test.name}.out": test.answer}
    written.files.update(dialogue_files("samples", package.tests))
    written.files["validator.py"] = validator_script(package.kit, 0, 1)
    written.files |= markdown_files(package, "", lambda one: with_brackets(one.markdown(samples=True)))
    written.files.update(solution_files("solutions", package.solutions))
    points = (
        f", {plain_number(sum(block.points for block in package.blocks))} points with partial points allowed"
    )
    written.notes.append(
        f"DMOJ keeps limits on the site, not in init.yml: set {limits}{points * package.scored}"
    )
    return written
