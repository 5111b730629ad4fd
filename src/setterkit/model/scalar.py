"""What each expression means, one row at a time, in plain Python. `columns.evaluate` is its fast twin."""

from __future__ import annotations

import itertools
import math
import operator
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, Optional, Union

from setterkit.model.expr import (
    QUANTIFIERS,
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Part,
    Position,
    Ref,
    column_asked,
    fields_in,
    free_indices,
    name_of,
    questions,
    span_of,
)
from setterkit.model.format import Format, Repeat, Update

MAX_BITS = 1 << 16  # of any number in a description, and of any power
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41)

Number = Union[int, Fraction]  # noqa: UP007


def int_of(digits: str) -> int:
    """`int`, without Python's limit of 4300 digits."""
    return int(digits) if len(digits) < 600 else int(Decimal(digits))


def digits_of(value: int) -> str:
    return str(value) if value.bit_length() < 1900 else format(Decimal(value), "f")


def is_prime(n: int) -> bool:
    """Miller-Rabin; these witnesses make it exact below 3.3e24."""
    if n < 2 or any(n % p == 0 for p in _WITNESSES):
        return n in _WITNESSES
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    for witness in _WITNESSES:
        x = pow(witness, (n - 1) >> twos, n)
        if x != 1 and all(pow(x, 1 << k, n) != n - 1 for k in range(twos)):
            return False
    return True


def _power(base: Number, exponent: int) -> Number | None:
    bits = max(abs(base.numerator), base.denominator).bit_length() - 1
    return None if exponent < 0 or bits * exponent > MAX_BITS else base**exponent


def _compare_digits(a: str, b: str) -> int:
    if (a[0] == "-") != (b[0] == "-"):
        return -1 if a[0] == "-" else 1
    order = ((len(a), a) > (len(b), b)) - ((len(a), a) < (len(b), b))
    return -order if a[0] == "-" else order


ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "increasing": operator.lt,
    "nondecreasing": operator.le,
    "decreasing": operator.gt,
    "nonincreasing": operator.ge,
}
BITWISE = ("&", "|", "xor", "popcount")
COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
}


def _ordered(name: str) -> Callable[[Sequence[Any]], bool]:
    return lambda items: all(map(ORDERS[name], items, items[1:]))


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    # With these values for a zero divisor, `x % y == 0` is true just where y divides x.
    "//": lambda a, b: a // b if b else 0,
    "%": lambda a, b: a % b if b else a,
    "^": _power,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "gcd": math.gcd,
    "prime": is_prime,
    "&": operator.and_,
    "|": operator.or_,
    "xor": operator.xor,
    "popcount": lambda value: bin(value).count("1"),
    **COMPARISONS,
    "and": lambda a, b: bool(a and b),
    "or": lambda a, b: bool(a or b),
    "not": operator.not_,
    "len": len,
    "count": str.count,
    "char": lambda text, at: text[at] if 0 <= at < len(text) else None,
    "count_distinct": lambda text: len(set(text)),
    **{name: _ordered(name) for name in ORDERS},
    "int": lambda digits: int_of(digits) if len(digits) <= MAX_BITS else None,
    "digit_count": lambda digits: len(digits) - digits.startswith("-"),
    "compare_digits": _compare_digits,
}

AGGREGATES: dict[str, Callable[[list[Any]], Any]] = {
    "sum": sum,
    "min": lambda items: min(items, default=None),
    "max": lambda items: max(items, default=None),
    "len": len,
    "first": lambda items: items[0] if items else None,
    "last": lambda items: items[-1] if items else None,
    "count_distinct": lambda items: len(set(items)),
}


def aggregate_of(expr: Aggregate, items: list[Any], given: Sequence[Any] = ()) -> Any:
    if None in given:
        return None
    return expr.rule.told(given).value(items) if expr.rule else AGGREGATES[expr.name](items)


class Frame:
    """An input as Python lists, and a current row in it. Values are `int`, `Decimal` or `str`."""

    def __init__(self, fmt: Format) -> None:
        self.format = fmt
        self.columns: list[list[Any]] = [[] for _ in fmt.fields]
        self.offsets: list[list[int]] = [
            [0] for _ in fmt.scopes
        ]  # under parent row p: offsets[p]..offsets[p+1]
        self.values: list[Any] = [None] * len(fmt.fields)  # in the current rows
        self.rows = [0] * len(fmt.scopes)  # the current row, among all of the scope's
        self.positions = [0] * len(fmt.scopes)  # the same, among those under the current parent row
        self.memo: dict[object, tuple[int, Any]] = {}
        self.indices: dict[str, int] = {}  # of the quantifiers that are running, by name
        self.sets: dict[int, Any] = {}  # each set's `History`, once the counters are filled

    def visit(self, scopes: Sequence[int], fields: frozenset[int]) -> Iterator[None]:
        """Makes each row of the last scope current in turn, with these fields' values.

        Each scope is the parent of the next, and the first one's parent stays at its current row.
        """
        if not scopes:
            yield
            return
        scope, below = scopes[0], scopes[1:]
        parent = self.format.scopes[scope].parent
        own = [(f, self.columns[f]) for f in fields if self.format.fields[f].scope == scope]
        first, end = (0, 1) if parent < 0 else self.offsets[scope][self.rows[parent] : self.rows[parent] + 2]
        for row in range(first, end):
            self.rows[scope], self.positions[scope] = row, row - first
            for field, column in own:
                self.values[field] = column[row]
            if below:
                yield from self.visit(below, fields)
            else:
                yield


class History:
    """A set through all its rounds: for each parent row and item, the rounds in which it came or went."""

    def __init__(self) -> None:
        self.turns: dict[tuple[int, Any], list[int]] = {}

    def holds(self, item: Any, parent: int, row: int) -> bool:
        return bisect_left(self.turns.get((parent, item), ()), row) % 2 == 1


Evaluator = Callable[[Frame], Any]


def compile_expr(fmt: Format, expr: Expr) -> Evaluator:
    """A function from a frame to the value in its current row; None is a missing value."""
    if isinstance(expr, Const):
        value = expr.value
        return lambda frame: value
    if isinstance(expr, Position):
        scope = expr.scope
        return lambda frame: frame.positions[scope]
    if isinstance(expr, Op) and (source := column_asked(expr)):
        item, members = compile_expr(fmt, expr.args[0]), _compile_aggregate(fmt, source, frozenset)
        return lambda frame: None if (found := item(frame)) is None else found in members(frame)
    if isinstance(expr, Op) and expr.name == "in":
        return _compile_question(fmt, *next(questions(expr)))
    if isinstance(expr, Op) and expr.name == "index":
        name = name_of(expr)
        return lambda frame: frame.indices.get(name)
    if isinstance(expr, Op) and expr.name in QUANTIFIERS:
        return _compile_quantifier(fmt, expr)
    if isinstance(expr, Op):
        return _compile_op(expr.name, [compile_expr(fmt, arg) for arg in expr.args])
    if isinstance(expr, Aggregate):
        return _compile_aggregate(fmt, expr)
    field = expr.field
    read: Evaluator = (
        (lambda frame: frame.values[field]) if isinstance(expr, Ref) else _compile_element(fmt, expr)
    )
    if fmt.fields[field].rule.fractional:
        return lambda frame: None if (found := read(frame)) is None else Fraction(found)
    return read


def _compile_op(name: str, args: list[Evaluator]) -> Evaluator:
    function, first = OPERATIONS[name], args[0]
    if len(args) == 1:
        return lambda frame: None if (a := first(frame)) is None else function(a)
    second = args[1]
    deciding = {"and": False, "or": True}.get(name)

    def apply(frame: Frame) -> Any:
        a, b = first(frame), second(frame)
        if a is not None and b is not None:
            return function(a, b)
        known = b if a is None else a
        return deciding if known is not None and bool(known) is deciding else None

    return apply


def _compile_quantifier(fmt: Format, expr: Op) -> Evaluator:
    index, body = expr.args
    ends, whole = [compile_expr(fmt, end) for end in span_of(index)], _compile_stream(fmt, body, index)
    each = _each(fmt, body, index)

    def quantifier(frame: Frame) -> Any:
        low, high, most = (end(frame) for end in ends)
        if low is None or high is None or high - low >= most:
            return None
        span = range(low, high + 1)
        values = whole(frame, span) or each(frame, span)
        if expr.name == "where":
            return next(itertools.compress(span, values), None)
        if expr.name == "all":
            return 0 not in values
        return any(values) if expr.name == "any" else sum(filter(None, values))

    return quantifier


Stream = Callable[[Frame, range], Optional[Iterator[Any]]]  # noqa: UP045


def _each(fmt: Format, expr: Expr, index: Expr) -> Callable[[Frame, range], Iterator[Any]]:
    value, name = compile_expr(fmt, expr), name_of(index)

    def each(frame: Frame, span: range) -> Iterator[Any]:
        for at in span:
            frame.indices[name] = at
            found = value(frame)
            del frame.indices[name]
            yield found

    return each


def _compile_stream(fmt: Format, expr: Expr, index: Expr) -> Stream:
    """What `_each` gives, but quickly, by nested `map`s over slices. None where a value may be missing."""
    if index not in free_indices(expr):
        value = compile_expr(fmt, expr)
        return lambda frame, span: (
            None if (found := value(frame)) is None else itertools.repeat(found, len(span))
        )
    if expr == index:
        return lambda frame, span: iter(span)
    if isinstance(expr, Element) and expr.row is None and not fmt.fields[expr.field].rule.fractional:
        at, scope = expr.position, fmt.indexed(expr)[0]
        shifted = isinstance(at, Op) and at.name in ("+", "-") and isinstance(at.args[1], Const)
        if index != (at.args[0] if shifted and isinstance(at, Op) else at):
            return lambda frame, span: None
        position = _each(fmt, at, index)

        def elements(frame: Frame, span: range) -> Iterator[Any] | None:
            first, end = frame.offsets[scope.id][(row := frame.rows[scope.parent]) : row + 2]
            start = first + next(position(frame, span), 0)
            inside = first <= start <= end - len(span)
            return iter(frame.columns[expr.field][start : start + len(span)]) if inside else None

        return elements
    if not isinstance(expr, Op) or expr.name not in OPERATIONS or expr.name in ("char", "int"):
        return lambda frame, span: None
    args = [_compile_stream(fmt, arg, index) for arg in expr.args]
    apply = pow if expr.name == "^" else OPERATIONS[expr.name]
    if expr.name == "^" and expr.args[1] != Const(2):
        return lambda frame, span: None

    def mapped(frame: Frame, span: range) -> Iterator[Any] | None:
        streams = list(filter(None, (arg(frame, span) for arg in args)))
        return map(apply, *streams) if len(streams) == len(args) else None

    return mapped


def _compile_question(fmt: Format, item: Expr, bag: int) -> Evaluator:
    value, scope = compile_expr(fmt, item), fmt.scopes[fmt.fields[bag].scope]

    def question(frame: Frame) -> Any:
        found, rows = value(frame), frame.rows
        return None if found is None else frame.sets[bag].holds(found, rows[scope.parent], rows[scope.id])

    return question


def _compile_element(fmt: Format, expr: Element) -> Evaluator:
    scope = fmt.scopes[fmt.fields[expr.field].scope]
    steps = [(scope.id, compile_expr(fmt, expr.position))]
    if expr.row is not None:
        scope = fmt.scopes[scope.parent]
        steps.insert(0, (scope.id, compile_expr(fmt, expr.row)))

    def element(frame: Frame) -> Any:
        row = frame.rows[scope.parent]
        for inner, position in steps:
            first, end = frame.offsets[inner][row : row + 2]
            if (at := position(frame)) is None or not 0 <= at < end - first:
                return None
            row = first + at
        return frame.columns[expr.field][row]

    return element


def meeting_scope(fmt: Format, parts: Sequence[Part]) -> int:
    """The deepest scope that holds every part. Items are in order of its rows, then of the parts."""
    paths = [fmt.path(part.scope) for part in parts]
    return max(scope for scope in paths[0] if all(scope in path for path in paths))


def compile_items(fmt: Format, expr: Aggregate) -> Callable[[Frame], list[tuple[Any, int, int]]]:
    """A function to the aggregate's items in file order: each is (value, part number, row)."""
    skip, meeting = len(fmt.path(expr.within)), meeting_scope(fmt, expr.parts)
    fields = fields_in(expr)
    parts = [
        (part.scope, fmt.path(part.scope)[skip:], [compile_expr(fmt, a) for a in part.args])
        for part in expr.parts
    ]

    def items(frame: Frame) -> list[tuple[Any, int, int]]:
        saved = frame.values[:], frame.rows[:], frame.positions[:]
        found = []
        for number, (scope, scopes, args) in enumerate(parts):
            for _ in frame.visit(scopes, fields):
                values = tuple(arg(frame) for arg in args)
                if None not in values:
                    item = values if len(values) > 1 else values[0]
                    found.append((frame.rows[meeting], (item, number, frame.rows[scope])))
        frame.values[:], frame.rows[:], frame.positions[:] = saved
        return [item for _, item in sorted(found, key=operator.itemgetter(0))]

    return items


def _compile_aggregate(fmt: Format, expr: Aggregate, gather: Callable[[Any], Any] | None = None) -> Evaluator:
    items_of, given = compile_items(fmt, expr), [compile_expr(fmt, arg) for arg in expr.given]

    def aggregate(frame: Frame) -> Any:
        row, known = frame.rows[expr.within], frame.memo.get(items_of)
        if known is None or known[0] != row:
            items = [item for item, _, _ in items_of(frame)]
            value = gather(items) if gather else aggregate_of(expr, items, [arg(frame) for arg in given])
            known = frame.memo[items_of] = row, value
        return known[1]

    return aggregate


def counter_exprs(repeat: Repeat) -> list[Expr]:
    return [
        *(start for _, start in repeat.counters),
        *(e for u in repeat.updates for e in (u.value, u.item) if e),
    ]


def fill_counters(frame: Frame, repeats: Sequence[Repeat] | None = None) -> dict[int, int]:
    """Works out the counters' columns, of all repeats by default. Returns each one's value at the end."""
    ends = {}
    for repeat in frame.format.counting() if repeats is None else repeats:
        if repeat.counters:  # so that an export with none leaves this code behind
            ends.update(_count_rounds(frame, repeat))
    return ends


def _compile_update(fmt: Format, update: Update) -> Evaluator:
    value, scope = compile_expr(fmt, update.value), fmt.scopes[fmt.fields[update.counter].scope]
    if update.item is None:
        return value
    item = compile_expr(fmt, update.item)

    def change(frame: Frame) -> Any:
        found, bag, parent, row = (
            item(frame),
            frame.sets[update.counter],
            frame.rows[scope.parent],
            frame.rows[scope.id],
        )
        if found is None or bag.holds(found, parent, row) == update.adds:
            return None
        bag.turns.setdefault((parent, found), []).append(row)
        return value(frame)

    return change


def _count_rounds(frame: Frame, repeat: Repeat) -> dict[int, int]:
    fmt, scope, values = frame.format, repeat.scope, frame.values
    starts = [(field, compile_expr(fmt, start)) for field, start in repeat.counters]
    fields = frozenset[int]().union(*map(fields_in, counter_exprs(repeat))) - {field for field, _ in starts}
    updates = [
        (
            update.counter,
            _compile_update(fmt, update),
            update.scope,
            None if update.scope == scope else frame.offsets[update.scope],
            [(f, frame.columns[f]) for f in fields if scope != fmt.fields[f].scope == update.scope],
        )
        for update in sorted(repeat.updates, key=lambda update: update.scope)
    ]
    columns: dict[int, list[int]] = {field: [] for field, _ in starts}
    state: dict[int, int] = {}
    frame.sets.update((bag, History()) for bag in repeat.sets)
    for _ in frame.visit(fmt.path(scope)[:-1], fields):
        state = {field: start(frame) or 0 for field, start in starts}
        for _ in frame.visit((scope,), fields):
            row = frame.rows[scope]
            for field, value in state.items():
                values[field] = value
                columns[field].append(value)
            for field, update, entry, offsets, own in updates:
                if offsets is not None:
                    if offsets[row] == offsets[row + 1]:
                        continue
                    frame.rows[entry], frame.positions[entry] = offsets[row], 0
                    for read, column in own:
                        values[read] = column[offsets[row]]
                # A missing value leaves the counter alone, and so does one that has run away.
                if (value := update(frame)) is not None and value.bit_length() <= MAX_BITS:
                    state[field] = int(value)
    for field, column in columns.items():
        frame.columns[field] = column
    return state
