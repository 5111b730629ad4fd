"""The `kattis-2025` format: version 2025-09 of the problem package format."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from setterkit.check.records import plain_number
from setterkit.exchange.formats.kattis import common as kattis
from setterkit.exchange.package import Package, PackedSolution, Written, yaml_file

_OWN_FOLDERS = {
    "slow": {"permitted": ["AC", "TLE"], "use_for_time_limit": False},
    "partially_accepted": {"permitted": ["AC"]},  # a partial score is AC there
}


def write_2025(package: Package) -> Written:
    written, spec = Written(), package.kit.spec
    shared, limits = kattis.rights(package, written), kattis.limits(package, written)
    seconds = Fraction(str(round(spec.limits.seconds, 3)))
    limits = {"time_limit": float(seconds), **limits}
    if seconds.denominator > 1:
        limits["time_resolution"] = 1 / seconds.denominator
    kinds = [
        "scoring" if package.scored else "pass-fail",
        *["interactive"] * bool(package.kit.rules.interactor),
        *["multi-pass"] * (package.kit.rules.passes > 1),
    ]
    if "multi-pass" in kinds:
        limits["validation_passes"] = package.kit.rules.passes
    shared |= kattis.add_grader(package, written, "__main__.py")
    problem = {"problem_format_version": "2025-09", "type": kinds if kinds[1:] else kinds[0]}
    written.files["problem.yaml"] = yaml_file({**problem, "name": package.titles, **shared, "limits": limits})
    kattis.add_statements(package, written, "statement")
    kattis.add_attachments(package, written)
    arguments = kattis.add_validators(package, written, "output_validator")
    common = {"output_validator_args": arguments} if arguments else {}
    configs: dict[str, dict[str, Any]] = {"secret": dict(common)}
    if samples := [test for test in package.tests if test.sample]:
        told = kattis.checker_arguments(package, samples)
        configs["sample"] = {"output_validator_args": told} if told else common
    if package.scored:
        _add_groups(package, written, configs)
    else:
        kattis.Data(written).add_ungrouped(package.tests)
    written.files.update(
        (f"data/{group}/test_group.yaml", yaml_file(keys)) for group, keys in configs.items() if keys
    )
    kattis.add_solutions(package, written, _place)
    used = {name.split("/")[1] for name in written.files if name.startswith("submissions/")}
    if own := {folder: keys for folder, keys in _OWN_FOLDERS.items() if folder in used}:
        written.files["submissions/submissions.yaml"] = yaml_file(own)
    return written


def _add_groups(package: Package, written: Written, configs: dict[str, dict[str, Any]]) -> None:
    """A sample cannot have points here, so one that has them is also a secret group."""
    data, common = kattis.Data(written), dict(configs["secret"])
    data.add("sample", (test for test in package.tests if test.sample))
    scale = math.lcm(*(block.points.denominator for block in package.blocks))
    if scale > 1:
        written.notes.append(f"the format has only whole points, so all of them are multiplied by {scale}")
    configs["secret"] |= {
        "max_score": plain_number(scale * sum(block.points for block in package.blocks)),
        "score_aggregation": "sum",
    }
    for group, block in kattis.groups(package.blocks):
        data.add(group, block.tests)
        configs[group] = {
            "max_score": plain_number(scale * block.points),
            "score_aggregation": "pass-fail",
            **common,
        }
        if package.has_program:
            told = ["score_multiplier", *kattis.checker_arguments(package, block.tests, block)]
            configs[group] |= {"score_aggregation": "min", "output_validator_args": told}
        if arguments := kattis.subtask_arguments(block):
            configs[group]["input_validator_args"] = arguments
    written.notes.append("BAPCtools reads no scoring problems: for it, export with --pass-fail")


def _place(entry: PackedSolution) -> str:
    if entry.role != "wrong":
        return "slow" if entry.role == "slow" else "accepted"
    folders = {kattis.folder_for(verdict) for _, verdict in entry.verdicts if verdict != "AC"}
    # Which of several faults a test shows first differs between machines, and `rejected` takes any.
    return "partially_accepted" if not folders else folders.pop() if len(folders) == 1 else "rejected"
