"""The known worst cases that a set lacks. One counts only if a valid input that shows it can be built."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from setterkit.execute.executor import Executor
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.worst.table import WORST
from setterkit.jury.jury import Jury
from setterkit.store.files import read_bytes
from setterkit.validate.api import read_table
from setterkit.workflows.audit.records import AuditedTest, AuditFinding
from setterkit.workflows.gen.worst import applying, worst_case


def _shown(jury: Jury, task: tuple[Path, list[str]]) -> list[str]:
    path, names = task
    table, blueprint = read_table(jury.spec.input, read_bytes(path)), blueprint_of(jury.spec.input)
    return [name for name in names if WORST[name].shown(blueprint, table)]


def _can_be_built(jury: Jury, name: str) -> bool:
    return worst_case(jury, jury.plan.seed, (name, (jury.spec.input, ""))) is not None


def lacking_worst(jury: Jury, tests: Sequence[AuditedTest], executor: Executor) -> Iterator[AuditFinding]:
    names = applying(jury, jury.spec.input)
    paths = [
        test.stored.input for test in tests if test.survey.validation.ok and test.survey.validation.readable
    ]
    for start in range(0, len(paths), executor.jobs):  # each is looked for only until it is found
        tasks = [(path, names) for path in paths[start : start + executor.jobs] if names]
        shown = {name for found in executor.map(partial(_shown, jury), tasks) for name in found}
        names = [name for name in names if name not in shown]
    built = executor.map(partial(_can_be_built, jury), names)
    if lacking := [name for name, possible in zip(names, built, strict=True) if possible]:
        yield AuditFinding(
            "worst-case",
            True,
            "No test has these known worst cases: " + "; ".join(f"{n} ({WORST[n].why})" for n in lacking),
            f"`tk gen {jury.name}` makes them, in up to a quarter of its tests; or put "
            f"`without: [{', '.join(lacking)}]` in gen/{jury.name}.yaml",
        )
