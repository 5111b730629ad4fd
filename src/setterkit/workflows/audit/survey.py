"""What one input holds: its subtasks, how far it takes each limited number, and its edge families."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from setterkit.coverage.families import Family, families_of
from setterkit.coverage.gauges import Gauge, Reading, gauges_of, read_gauge
from setterkit.jury.jury import Jury
from setterkit.model.format import Format, Spec
from setterkit.store.files import read_bytes
from setterkit.validate.api import read_table
from setterkit.validate.records import Validation


@dataclass(frozen=True)
class Target:
    """The whole problem (`subtask` is None) or one subtask: what a set should cover."""

    subtask: str | None
    format: Format
    gauges: tuple[Gauge, ...]


@dataclass(frozen=True)
class Survey:
    """`readings` has the targets that the input belongs to, each with a reading for each of its gauges."""

    validation: Validation
    size: int
    digest: bytes
    readings: dict[str | None, tuple[Reading | None, ...]]
    families: frozenset[Family]


def targets_of(spec: Spec) -> tuple[Target, ...]:
    formats = [(None, spec.input), *((subtask.name, subtask.input) for subtask in spec.subtasks)]
    return tuple(Target(name, fmt, gauges_of(fmt)) for name, fmt in formats)


def survey(jury: Jury, targets: tuple[Target, ...], source: bytes | Path) -> Survey:
    data = source if isinstance(source, bytes) else read_bytes(source)
    validation = jury.validate(data)
    digest = hashlib.sha256(data).digest()
    if not validation.ok:
        return Survey(validation, len(data), digest, {}, frozenset())
    table = read_table(jury.spec.input, data)
    read = cache(lambda gauge: read_gauge(table, gauge))  # subtasks share most of their gauges
    readings = {
        target.subtask: tuple(map(read, target.gauges))
        for target in targets
        if target.subtask is None or target.subtask in validation.subtasks
    }
    return Survey(validation, len(data), digest, readings, families_of(table))
