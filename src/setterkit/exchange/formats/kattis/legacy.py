"""The `kattis-legacy` format, which Kattis and problemtools read."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import Any

from setterkit.check.records import plain_number
from setterkit.exchange.formats.kattis import common as kattis
from setterkit.exchange.package import Package, PackedSolution, Written, yaml_file


def write_legacy(package: Package) -> Written:
    written, spec = Written(), package.kit.spec
    problem: dict[str, Any] = {"name": package.title, **kattis.rights(package, written)}
    problem["limits"] = kattis.limits(package, written)
    problem |= kattis.legacy_checking(package, written, "output_validators/check")
    if languages := kattis.add_grader(package, written, "main.py").get("languages"):
        written.notes.append(f"only these have a grader, so allow no other language: {', '.join(languages)}")
    if package.scored:
        problem |= {"type": "scoring", "grading": {"show_test_data_groups": True}}
        _add_groups(package, written)
    else:
        kattis.Data(written).add_ungrouped(package.tests)
    written.files["problem.yaml"] = yaml_file(problem)
    written.files[".timelimit"] = f"{spec.limits.seconds:g}\n".encode()
    written.notes.append(
        "the format has no time limit: Kattis derives its own from the accepted solutions "
        f"(verifyproblem -t {spec.limits.seconds:g} fixes it)"
    )
    kattis.add_statements(package, written, "problem_statement")
    kattis.add_attachments(package, written)
    kattis.add_solutions(package, written, partial(_place, package))
    return written


def _add_groups(package: Package, written: Written) -> None:
    data = kattis.Data(written)
    samples = [test for test in package.tests if test.sample]
    secret = [block for block in package.blocks if not block.sample]
    each = next((block.points for block in package.blocks if block.sample), Fraction(0))
    secret_points = sum((block.points for block in secret), Fraction(0))

    def configure(group: str, most: Fraction, flags: str, on_reject: str = "continue", **more: Any) -> None:
        keys = {"on_reject": on_reject, "range": f"0 {plain_number(most)}", "grader_flags": flags, **more}
        written.files[f"data/{group}/testdata.yaml".replace("//", "/")] = yaml_file(keys)

    def worth(points: Fraction, told: list[str]) -> dict[str, Any]:
        """In this version a checker's score is absolute, so it must be told what a test is worth."""
        flags = {"output_validator_flags": " ".join([f"full_score={points}", *told])}
        return {"accept_score": plain_number(points), **(flags if package.has_program else {})}

    any_block = "first_error accept_if_any_accepted"
    configure("", secret_points + each * len(samples), any_block if each else "first_error ignore_sample")
    configure("secret", secret_points, any_block)
    if samples:
        data.add("sample", samples)
        keys = worth(each, kattis.checker_arguments(package, samples))
        configure("sample", each * len(samples), any_block if each else "first_error", **keys)
    for group, block in kattis.groups(secret):
        data.add(group, block.tests)
        arguments = kattis.subtask_arguments(block)
        flags = {"input_validator_flags": " ".join(arguments)} if arguments else {}
        keys = worth(block.points, kattis.checker_arguments(package, block.tests, block))
        configure(group, block.points, "min first_error", "break", **keys, **flags)


def _place(package: Package, entry: PackedSolution) -> str | None:
    if entry.role != "wrong":
        return None if entry.role == "slow" else "accepted"
    if not package.scored:
        return kattis.folder_for(kattis.first_failure(package, entry))
    failed = {name: verdict for name, verdict in entry.verdicts if verdict != "AC"}
    firsts = [
        next((failed[test.name] for test in block.tests if test.name in failed), None)
        for block in package.blocks
    ]
    return "partially_accepted" if None in firsts else kattis.folder_for(str(firsts[0]))
