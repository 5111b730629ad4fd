"""A problem's description, frozen. Needs only the standard library.

A format is a tree of *scopes*: the file (scope 0, one row), each `repeat` (a row for each round),
each array (a row for each element) and each `one_of` entry (a row for each time it is chosen).
A *field* is one place where a name is read; it has one value in each row of its scope. So a whole
input is a column for each field, and for each scope the number of rows under each parent row.
Scopes and fields are numbered in reading order, and are referred to by number.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, Union

from setterkit.model.constraint import GraphTraits, GraphWord
from setterkit.model.expr import Aggregate, Const, Element, Expr, Op, Position, Ref
from setterkit.model.kind import Kind
from setterkit.model.roster import Roster

ROOT = 0


@dataclass(frozen=True)
class Scope:
    id: int
    parent: int  # -1 for the root
    kind: Literal["root", "repeat", "array", "entry"]
    index: str | None = None  # the name of its position


@dataclass(frozen=True)
class Field:
    """`role`: a `value` or a `one_of` `key` is a token of the file. A `counter` is computed, and has
    the value that it holds when the round starts. A `given` is copied into an output from the input.
    """

    id: int
    name: str
    label: str  # its key in `Values`: the name, or `name_2` where a second block reads the name again
    scope: int
    rule: Kind
    role: Literal["value", "key", "counter", "given"]
    line: int  # of its rule in the description

    @property
    def is_token(self) -> bool:
        return self.role in ("value", "key")


@dataclass(frozen=True)
class Array:
    """`a[N]`, or `(x y)[N]` for several fields in turn. `start` is the index of the first element.

    `a[*]` runs until its line ends. Its limits only repeat what the conditions say.
    """

    scope: int
    fields: tuple[int, ...]
    count: Expr | Until
    start: Expr

    @property
    def may_be_empty(self) -> bool:
        """Whether an empty line is one of it, whatever was read before."""
        return isinstance(self.count, Until) and self.count.fewest == Const(0)


@dataclass(frozen=True)
class Line:
    parts: tuple[int | Array, ...]  # a field, or an array
    text: str  # as the description has it


@dataclass(frozen=True)
class Update:
    """`counter = value`. The updates of a round all see the counters as the round found them.

    A set is a counter that holds its size. An update of one has an `item`, which it `adds` or removes, and
    takes place only if that changes the set.
    """

    counter: int
    value: Expr
    scope: int  # the repeat, for every round, or one of its entries; an entry's update wins
    item: Expr | None = None
    adds: bool = True


@dataclass(frozen=True)
class Until:
    """Rounds go on until the line `sentinel`, or the end of the file if that is None."""

    sentinel: str | None
    fewest: Expr
    most: Expr


@dataclass(frozen=True)
class Repeat:
    scope: int
    body: tuple[Node, ...]
    count: Expr | Until  # evaluated in the parent scope
    start: Expr
    counters: tuple[tuple[int, Expr], ...] = ()  # field, and its first value (in the parent scope)
    updates: tuple[Update, ...] = ()
    line: int = 0

    @property
    def sets(self) -> frozenset[int]:
        return frozenset(update.counter for update in self.updates if update.item)


@dataclass(frozen=True)
class Entry:
    """One way of a `one_of`. `body` starts with a `Line` whose first part is the field `key`."""

    scope: int
    key: int
    keys: tuple[str, ...]
    body: tuple[Node, ...]


@dataclass(frozen=True)
class Choice:
    """Exactly one entry has a row under each row of the scope that the choice stands in."""

    entries: tuple[Entry, ...]


Node = Union[Line, Repeat, Choice]  # noqa: UP007


@dataclass(frozen=True)
class Condition:
    """`test` holds in every row of `scope`. An entry's `when` is a condition in the entry's scope.

    `kind` is its fault's code. The last two are not written: the rule `text` needs them to have a value.
    """

    scope: int
    test: Expr
    text: str
    line: int
    kind: Literal["require", "when", "points", "division-by-zero", "no-bound"] = "require"

    @property
    def is_premise(self) -> bool:
        return self.kind in ("division-by-zero", "no-bound")


@dataclass(frozen=True)
class Graph:
    """The rows of `scope` under one parent row are the edges of one graph on the nodes `low..high`.

    `constraints` are its words, and all that they imply. With `parents`, the first end is the row's index,
    and a second end outside the nodes marks a root instead of an edge.
    """

    scope: int
    ends: tuple[Expr, Expr]
    low: Expr
    high: Expr
    constraints: tuple[GraphWord, ...] = ()
    parents: bool = False
    line: int = 0

    @cached_property
    def traits(self) -> GraphTraits:
        return GraphTraits.of(self.constraints)

    @property
    def stated(self) -> list[GraphWord]:
        """The words that no other implies."""
        return [word for word in self.constraints if all(word not in w.implies for w in self.constraints)]

    def admitter(self) -> Callable[[int, int], bool]:
        """Takes one graph's edges in turn, and refuses those that may not join the earlier ones."""
        found = (word.admitter(self.traits) for word in self.constraints[::-1])
        return next(filter(None, found), lambda u, v: True)


@dataclass(frozen=True)
class Hook:
    """`check: FILE:function`, or a validator's program. The file lies beside the description."""

    file: str
    function: str  # empty for a program
    line: int
    protocol: str = ""  # a program's: testlib or kattis
    args: tuple[str, ...] = ()

    @property
    def shown(self) -> str:
        return " ".join((self.file, *self.args)) if self.protocol else f"{self.file}:{self.function}"


@dataclass(frozen=True)
class Given:
    """An output's `field` is `value`, evaluated in each row of the input's `scope`."""

    field: int
    scope: int
    value: Expr


@dataclass(frozen=True)
class Format:
    source: str  # the description's path, for messages
    body: tuple[Node, ...]
    scopes: tuple[Scope, ...]
    fields: tuple[Field, ...]
    conditions: tuple[Condition, ...] = ()
    graphs: tuple[Graph, ...] = ()
    hooks: tuple[Hook, ...] = ()
    given: tuple[Given, ...] = ()

    def path(self, scope: int) -> tuple[int, ...]:
        """The scopes from the root down to this one."""
        parent = self.scopes[scope].parent
        return (scope,) if parent < 0 else (*self.path(parent), scope)

    def within(self, scope: int) -> frozenset[int]:
        """This scope, and those inside it."""
        return frozenset(inner.id for inner in self.scopes if scope in self.path(inner.id))

    def home(self, expr: Expr) -> int:
        """The outermost scope in whose rows the expression has one value."""
        if isinstance(expr, Ref):
            return self.fields[expr.field].scope
        if isinstance(expr, Element):
            return max(self.indexed(expr)[0].parent, *map(self.home, expr.indices))
        if isinstance(expr, Op):
            return max(map(self.home, expr.args))
        if isinstance(expr, Position):
            return expr.scope
        return expr.within if isinstance(expr, Aggregate) else ROOT

    def indexed(self, element: Element) -> list[Scope]:
        """The scope that each of its indices runs through."""
        path = self.path(self.fields[element.field].scope)
        return [self.scopes[scope] for scope in path[-len(element.indices) :]]

    def is_text(self, expr: Expr) -> bool:
        """Whether its value is held as a string."""
        if isinstance(expr, (Ref, Element)):
            return not self.fields[expr.field].rule.numeric
        if isinstance(expr, Aggregate):
            return expr.name in ("first", "last") and self.is_text(expr.parts[0].args[0])
        return isinstance(expr.value, str) if isinstance(expr, Const) else getattr(expr, "name", "") == "char"

    def counting(self) -> list[Repeat]:
        """The repeats that have counters, in reading order."""
        return [node for _, node in self.nodes() if isinstance(node, Repeat) and node.counters]

    def nodes(self) -> Iterator[tuple[int, Node]]:
        """Every node in reading order, with the scope that it stands in."""
        return nodes_in(self.body, ROOT)

    def blocks(self) -> dict[int, Repeat | Array | Entry]:
        """What opens each scope but the root."""
        found: dict[int, Repeat | Array | Entry] = {}
        for _, node in self.nodes():
            if isinstance(node, Repeat):
                found[node.scope] = node
            elif isinstance(node, Choice):
                found.update((entry.scope, entry) for entry in node.entries)
            else:
                found.update((part.scope, part) for part in node.parts if isinstance(part, Array))
        return found


def nodes_in(body: tuple[Node, ...], scope: int) -> Iterator[tuple[int, Node]]:
    for node in body:
        yield scope, node
        if isinstance(node, Repeat):
            yield from nodes_in(node.body, node.scope)
        elif isinstance(node, Choice):
            for entry in node.entries:
                yield from nodes_in(entry.body, entry.scope)


def with_nodes(body: tuple[Node, ...], change: Callable[[Node], Node]) -> tuple[Node, ...]:
    """Each node changed, the inner ones first."""

    def inside(node: Node) -> Node:
        if isinstance(node, Choice):
            return Choice(tuple(replace(each, body=with_nodes(each.body, change)) for each in node.entries))
        return replace(node, body=with_nodes(node.body, change)) if isinstance(node, Repeat) else node

    return tuple(change(inside(node)) for node in body)


@dataclass(frozen=True)
class Subtask:
    """`input` is the problem's format with the same numbering, narrower rules, and more conditions and hooks.

    A valid test belongs to the subtask if it meets `input`, or belongs to a subtask in `includes`.
    """

    name: str
    points: int | Fraction
    input: Format
    includes: tuple[str, ...] = ()
    line: int = 0
    scoring: str = "min"  # it earns its least test's share; `sum`: each test earns an equal part
    digits: int | None = None  # that its score keeps after the point


@dataclass(frozen=True)
class Limits:
    seconds: float = 2.0
    memory_bytes: int = 256 << 20
    output_bytes: int = 64 << 20
    processes: int = 64


@dataclass(frozen=True)
class Spec:
    name: str
    title: str
    input: Format
    output: Format | None = None
    limits: Limits = Limits()
    subtasks: tuple[Subtask, ...] = ()
    sample_points: int | Fraction = 0  # for each sample
    input_file: str | None = (
        None  # `files: {input: input.txt, output: output.txt}`; None is the standard stream
    )
    output_file: str | None = None
    roster: Roster | None = None  # an imported package's tests and groups
    scoring: str = "min"  # of a problem with no subtasks; a subtask's own already follows it
    digits: int | None = None  # that the total keeps
    submit: str = "program"  # what contestants hand in: a program, or `outputs`
