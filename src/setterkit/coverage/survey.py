"""What one input holds: its subtasks, how far it takes each limited number, and its edge families."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from functools import cache

from setterkit.coverage.families import CoveredFamily, families_of
from setterkit.coverage.gauges import Gauge, GaugeReading, gauges_of, read_gauge
from setterkit.execute.records import Data, bytes_of
from setterkit.model.format import Format, Spec
from setterkit.validate.api import read_table, validate
from setterkit.validate.guarantees import Hooks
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
    readings: dict[str | None, tuple[GaugeReading | None, ...]]
    families: frozenset[CoveredFamily]


class Surveyor:
    """Reads the inputs of one problem. Its `targets` are the whole problem, and then each subtask."""

    def __init__(self, spec: Spec, hooks: Hooks) -> None:
        formats = [(None, spec.input), *((subtask.name, subtask.input) for subtask in spec.subtasks)]
        self.spec, self.hooks = spec, hooks
        self.targets = tuple(Target(name, fmt, gauges_of(fmt)) for name, fmt in formats)

    def survey(self, source: Data) -> Survey:
        data = bytes_of(source)
        validation = validate(self.spec, data, self.hooks)
        digest = hashlib.sha256(data).digest()
        if not validation.ok:
            return Survey(validation, len(data), digest, {}, frozenset())
        # A package's test may break the description: it is in its subtasks, but nothing can be read of it.
        table = read_table(self.spec.input, data) if validation.readable else None
        read = cache(lambda gauge: read_gauge(table, gauge) if table else None)  # subtasks share most gauges
        readings = {
            target.subtask: tuple(map(read, target.gauges))
            for target in self.targets
            if target.subtask is None or target.subtask in validation.subtasks
        }
        return Survey(validation, len(data), digest, readings, families_of(table) if table else frozenset())
