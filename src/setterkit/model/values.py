"""An input as ordinary Python values, which is how a problem's own code sees it."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from itertools import accumulate
from typing import Any, NoReturn

from setterkit.base.errors import did_you_mean
from setterkit.model.expr import Const, Expr, Ref
from setterkit.model.format import ROOT, Array, Choice, Entry, Field, Format, Line, Node, Until
from setterkit.model.linear import linear
from setterkit.model.rewrite import ONE
from setterkit.model.scalar import Frame


class Rejection(Exception):
    """A guarantee in code does not hold."""

    def __init__(self, message: str, name: str | None, indices: tuple[int, ...]) -> None:
        super().__init__(message, name, indices)
        self.message, self.name, self.indices = message, name, indices


class ShapeError(ValueError):
    """Values do not have the shape of their format."""


class Values(dict[str, Any]):
    """Each value by name, as `values.n` or `values["n"]`: an `int`, a `Decimal` or a `str`.

    Each repeat or array around a name adds a level of lists. A name inside a `one_of` has None in
    the rounds that lack it.
    """

    def __getattribute__(self, name: str) -> Any:
        # A problem's own names come first, so that `items` or `keys` can be one.
        return self[name] if dict.__contains__(self, name) else dict.__getattribute__(self, name)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"no value is named '{name}'; {did_you_mean(name, list(self)) or 'they are: ' + ' '.join(self)}"
        )

    def reject(self, message: str, name: str | None = None, *indices: int) -> NoReturn:
        """Makes the input invalid. `reject("too far", "x", 3)` points at the line of `x[3]`."""
        raise Rejection(str(message), name, tuple(map(operator.index, indices)))


def nest(frame: Frame) -> Values:
    return Values({label: nested(frame, label) for label in labels_of(frame.format)})


def labels_of(fmt: Format) -> list[str]:
    return list(dict.fromkeys(field.label for field in fmt.fields if field.is_token))


def nested(frame: Frame, label: str) -> Any:
    """One name's values, in lists that are the caller's own."""
    fmt, found = frame.format, None
    for field in fmt.fields:
        if field.is_token and field.label == label:
            items: list[Any] = frame.columns[field.id]
            for scope in reversed(fmt.path(field.scope)[1:]):
                spans = zip(frame.offsets[scope], frame.offsets[scope][1:])  # noqa: B905
                if fmt.scopes[scope].kind == "entry":
                    items = [items[start] if start < end else None for start, end in spans]
                else:
                    items = [items[start:end] for start, end in spans]
            found = _merged(found, items[0])
    return found


def _merged(a: Any, b: Any) -> Any:
    """Two entries' values for one name: no round has both."""
    return b if a is None else a if b is None else list(map(_merged, a, b))


def flatten(fmt: Format, values: Mapping[str, Any]) -> Frame:
    """The inverse of `nest`. A size that is left out is taken from the length of what it counts."""
    labels = {field.label for field in fmt.fields if field.is_token}
    for name in values:
        if name not in labels:
            raise ShapeError(
                f"the input has no value named {name!r}; "
                f"{did_you_mean(str(name), labels) or 'it has: ' + ' '.join(sorted(labels))}"
            )
    frame = Frame(fmt)
    _Flattener(frame).body(fmt.body, ROOT, {label: [values[label]] for label in values}, 1)
    return frame


class _Flattener:
    """Each method takes, for every name, its values in the rows of one scope."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.format = frame, frame.format

    def body(self, nodes: tuple[Node, ...], scope: int, rows: dict[str, list[Any]], size: int) -> None:
        own = []
        for node in nodes:
            if isinstance(node, Choice):
                self.choice(node, rows, size)
                continue
            for part in node.parts if isinstance(node, Line) else (node,):
                if isinstance(part, int):
                    own.append(self.format.fields[part])
                    self.column(own[-1], rows, size)
                else:
                    inner, counts = self.opened(part.scope, rows, size)
                    self.infer(part.count, scope, counts)
                    body = (Line(part.fields, ""),) if isinstance(part, Array) else part.body
                    self.body(body, part.scope, inner, sum(counts))
        for field in own:
            if None in self.frame.columns[field.id]:
                self.frame.columns[field.id] = self.defaults(field)

    def column(self, field: Field, rows: dict[str, list[Any]], size: int) -> None:
        column = [
            None if value is None else _converted(field, value)
            for value in rows.get(field.label, [None] * size)
        ]
        self.frame.columns[field.id] = column
        if field.rule.textual and field.rule.low == field.rule.high and None not in column:
            self.infer(field.rule.high, field.scope, [len(text or "") for text in column])

    def defaults(self, field: Field) -> list[Any]:
        rule = field.rule
        if rule.whole and rule.low == rule.high and isinstance(rule.low, Const):
            return [rule.low.value if value is None else value for value in self.frame.columns[field.id]]
        raise ShapeError(f"'{field.label}' is missing")

    def infer(self, count: Expr | Until, scope: int, sizes: list[int]) -> None:
        """Fills in `n`, where it is left out, from the sizes that `n`, `n - 1` or `2*n` has in the
        rows of `scope`.
        """
        form = {} if isinstance(count, Until) else linear(count)
        extra, size = form.pop(ONE, 0), next(iter(form), None)
        if len(form) == 1 and isinstance(size, Ref) and None in (column := self.frame.columns[size.field]):
            path = self.format.path(scope)
            for row in range(len(column)):
                first, end = row, row + 1
                for below in path[path.index(self.format.fields[size.field].scope) + 1 :]:
                    first, end = self.frame.offsets[below][first], self.frame.offsets[below][end]
                if column[row] is None and first < end:
                    column[row] = (sizes[first] - extra) // form[size]

    def labels_in(self, scope: int, rows: dict[str, list[Any]]) -> list[str]:
        inside = (
            f.label for f in self.format.fields if f.label in rows and scope in self.format.path(f.scope)
        )
        return list(dict.fromkeys(inside))

    def opened(
        self, scope: int, rows: dict[str, list[Any]], size: int
    ) -> tuple[dict[str, list[Any]], list[int]]:
        inner: dict[str, list[Any]] = {}
        counts: list[int] | None = None
        for label in self.labels_in(scope, rows):
            lists = [row.tolist() if hasattr(row, "tolist") else row for row in rows[label]]
            for row in lists:
                if not isinstance(row, (list, tuple, range)):
                    raise ShapeError(f"'{label}' must be a list here, but is {type(row).__name__}")
            if counts is not None and counts != list(map(len, lists)):
                raise ShapeError(f"'{label}' and '{next(iter(inner))}' must have the same length")
            counts, inner[label] = list(map(len, lists)), [item for row in lists for item in row]
        if counts is None:
            names = [f.label for f in self.format.fields if f.is_token and scope in self.format.path(f.scope)]
            if size:
                raise ShapeError(f"'{names[0]}' is missing")
            counts = []
        self.frame.offsets[scope] = list(accumulate(counts, initial=0))
        return inner, counts

    def choice(self, choice: Choice, rows: dict[str, list[Any]], size: int) -> None:
        label = self.format.fields[choice.entries[0].key].label
        keys = [str(key) for key in rows.get(label, [None] * size)]
        for key in set(keys) - {key for entry in choice.entries for key in entry.keys}:
            allowed = " ".join(key for entry in choice.entries for key in entry.keys)
            raise ShapeError(f"'{label}' must be one of {allowed} in each round, but is {key}")
        for entry in choice.entries:
            chosen = [row for row, key in enumerate(keys) if key in entry.keys]
            self.frame.offsets[entry.scope] = list(accumulate((key in entry.keys for key in keys), initial=0))
            inner = {name: [rows[name][row] for row in chosen] for name in self.labels_in(entry.scope, rows)}
            self.body(entry.body, entry.scope, inner, len(chosen))


def _converted(field: Field, value: Any) -> Any:
    try:
        return field.rule.convert(value)
    except (TypeError, ValueError, ArithmeticError) as error:
        found = type(value).__name__ if isinstance(error, TypeError) else f"{value!r:.40}"
        raise ShapeError(f"'{field.label}' must be {field.rule.noun}, but is {found}") from None


def format_values(fmt: Format, values: Mapping[str, Any]) -> bytes:
    return format_frame(flatten(fmt, values))


def format_frame(frame: Frame) -> bytes:
    """The plain twin of `columns.format`."""
    lines: list[str] = []
    texts = [list(map(f.rule.write, frame.columns[f.id])) if f.is_token else [] for f in frame.format.fields]

    def rows(block: Any, row: int) -> range:
        return range(*frame.offsets[block.scope][row : row + 2])

    def write(nodes: tuple[Node, ...], row: int) -> None:
        for node in nodes:
            if isinstance(node, Line):
                tokens = []
                for part in node.parts:
                    if isinstance(part, int):
                        tokens.append(texts[part][row])
                    else:
                        tokens += [texts[field][at] for at in rows(part, row) for field in part.fields]
                lines.append(" ".join(tokens))
                continue
            for block in node.entries if isinstance(node, Choice) else (node,):
                for inner in rows(block, row):
                    write(block.body, inner)
                if not isinstance(block, Entry) and isinstance(block.count, Until) and block.count.sentinel:
                    lines.append(block.count.sentinel)

    write(frame.format.body, 0)
    return "".join(line + "\n" for line in lines).encode("utf-8", "surrogatepass")
