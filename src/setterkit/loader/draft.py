"""A format while it is being built: the scopes and fields read so far."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from setterkit.loader.parse import ExprError
from setterkit.model.constraint import GraphTraits
from setterkit.model.expr import Const, Expr
from setterkit.model.format import ROOT, Field, Format, Given, Scope, Until
from setterkit.model.intervals import Intervals
from setterkit.model.kind import Kind

MAX_FIELDS = 300
MAX_NESTING = 8


@dataclass
class Draft:
    source: str
    declared: frozenset[str]  # every name that has a rule, read or not
    inputs: Draft | None = None  # for an output: the input, whose names it may use
    problem: Draft | None = None  # for a subtask or a plan's case: the draft that it narrows
    scopes: list[Scope] = field(default_factory=lambda: [Scope(ROOT, -1, "root")])
    fields: list[Field] = field(default_factory=list)
    counts: dict[int, Expr | Until | None] = field(default_factory=dict)
    starts: dict[int, Expr] = field(default_factory=dict)
    index_names: dict[int, str] = field(default_factory=dict)
    choices: dict[int, int] = field(default_factory=dict)  # an entry's scope -> its choice's first entry's
    sets: dict[int, set[str]] = field(default_factory=dict)  # a set's field -> the sorts of its items
    traits: dict[int, GraphTraits] = field(default_factory=dict)  # of the scopes whose rows are edges
    given: list[Given] = field(default_factory=list)
    twins: dict[int, int] = field(default_factory=lambda: {ROOT: ROOT})  # scope -> the input's, row for row

    def __post_init__(self) -> None:
        self._intervals = Intervals(self.snapshot(), self.counts)

    def snapshot(self) -> Format:
        return Format(self.source, (), tuple(self.scopes), tuple(self.fields))

    @property
    def intervals(self) -> Intervals:
        self._intervals.format = self.snapshot()
        return self._intervals

    def path(self, scope: int) -> tuple[int, ...]:
        parent = self.scopes[scope].parent
        return (scope,) if parent < 0 else (*self.path(parent), scope)

    def named(self, name: str) -> list[Field]:
        return [known for known in self.fields if known.name == name]

    def indexed(self, name: str) -> list[int]:
        return [scope for scope, index in self.index_names.items() if index == name]

    def add_scope(
        self,
        parent: int,
        kind: Literal["repeat", "array", "entry"],
        count: Expr | Until | None = None,
        start: Expr | None = None,
        index: str | None = None,
    ) -> int:
        if len(self.path(parent)) > MAX_NESTING:
            raise ExprError(f"blocks and arrays may nest {MAX_NESTING} deep at most")
        scope = len(self.scopes)
        self.scopes.append(Scope(scope, parent, kind, index))
        self.counts[scope], self.starts[scope] = count, start or Const(1)
        if index is not None:
            if index in self.declared or any(outer in self.path(parent) for outer in self.indexed(index)):
                raise ExprError(
                    f"the index '{index}' has the name of another value", "give it a name of its own"
                )
            self.index_names[scope] = index
        return scope

    def add_field(
        self, name: str, scope: int, rule: Kind, role: Literal["value", "key", "counter", "given"], line: int
    ) -> int:
        if len(self.fields) >= MAX_FIELDS:
            raise ExprError(f"a format may read {MAX_FIELDS} names at most")
        self.fields.append(
            Field(len(self.fields), name, self._label(name, scope, role), scope, rule, role, line)
        )
        return len(self.fields) - 1

    def _label(self, name: str, scope: int, role: str) -> str:
        """Places that read one name share a label where no round can have both."""
        taken: dict[str, list[int]] = {}
        for other in self.fields:
            taken.setdefault(other.label, []).append(other.scope)
            nested = other.scope in self.path(scope) or scope in self.path(other.scope)
            if other.name == name and nested and role != "given" and not role == other.role == "key":
                raise ExprError(f"'{name}' is read twice", "give one of them another name")
        label, number = name, 1
        while not all(self._exclusive(scope, other) for other in taken.get(label, ())) or (
            label != name and label in self.declared
        ):
            number += 1
            label = f"{name}_{number}"
        return label

    def _exclusive(self, a: int, b: int) -> bool:
        for x, y in zip(self.path(a), self.path(b), strict=False):
            if x != y:
                return x in self.choices and self.choices[x] == self.choices.get(y)
        return False
