"""Brings an edited tree back within its limits, changing as little as it can, and writes it out.

One pass in reading order settles counts, bounds, counters, conditions on one row, order, distinct
values, and graphs without loops, repeats or cycles. The other rules are left to the validator.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from setterkit.columns.chance import Source
from setterkit.model.expr import Aggregate, Const, Element, Expr, Ref, conjuncts, fields_in, walk
from setterkit.model.format import ROOT, Array, Choice, Graph, Line, Node, Repeat, Until
from setterkit.model.kind import Kind
from setterkit.model.scalar import Evaluator, Frame, compile_expr
from setterkit.model.values import format_frame
from setterkit.search.rows import Anatomy, Row, decimal_of
from setterkit.search.spelling import respell

_RETRIES = 24
_ORDERS = {"increasing": 1, "nondecreasing": 1, "decreasing": -1, "nonincreasing": -1}
_DISTINCT = ("distinct", "permutation", "increasing", "decreasing")


class _Unmendable(Exception):
    pass


class Mender:
    def __init__(self, anatomy: Anatomy, rng: Source, most_items: int) -> None:
        self.anatomy, self.format, self.rng, self.most_items = anatomy, anatomy.format, rng, most_items
        self.fixed_counts: dict[int, int] = {}  # for a scope whose rounds are searched apart
        self.fixed_values: dict[int, int] = {}
        self._compiled: dict[int, Evaluator] = {}
        self._tests: dict[int, list[Evaluator]] = defaultdict(list)  # to pass once a field has its value
        self._openings: dict[int, list[Evaluator]] = defaultdict(list)  # to pass before an entry is chosen
        self._keys: dict[int, list[tuple[int, int, list[Evaluator]]]] = defaultdict(list)
        self._orders: dict[int, tuple[int, int]] = {}  # scope -> the field that it is sorted by, and the way
        self._graphs: dict[int, tuple[Graph, list[Evaluator]]] = {}
        for condition in self.format.conditions:
            for test in conjuncts(condition.test):
                self._learn(condition.scope, test)
        for graph in self.format.graphs:
            last = max(fields_in(graph.ends[0]) | fields_in(graph.ends[1]))
            self._graphs[last] = graph, [compile_expr(self.format, end) for end in graph.ends]
        self._frame, self._items = Frame(self.format), 0
        self._taken: dict[Any, Any] = {}

    def _learn(self, scope: int, test: Expr) -> None:
        if isinstance(test, Aggregate):
            for part in test.parts:
                own = [f for arg in part.args for f in fields_in(arg)]
                if own and test.name in _DISTINCT and self.anatomy.scope_of(max(own)) == part.scope:
                    args = [compile_expr(self.format, arg) for arg in part.args]
                    self._keys[max(own)].append((id(test), test.within, args))
                if test.name in _ORDERS and len(test.parts) == 1 and isinstance(part.args[0], Ref):
                    self._orders[part.scope] = own[0], _ORDERS[test.name]
        elif not any(isinstance(node, Aggregate | Element) for node in walk(test)):
            own = [f for f in fields_in(test) if f in self.anatomy.own[scope]]
            (self._tests[max(own)] if own else self._openings[scope]).append(compile_expr(self.format, test))

    def mend(self, root: Row) -> tuple[bytes, int] | None:
        """Mends in place. The input's text and how many rows and characters it has, if it stays small."""
        for _ in range(3):
            self._frame, self._items, self._taken = Frame(self.format), 0, {}
            try:
                self._row(self.format.body, root)
            except _Unmendable:
                return None
            if not any([self._sort(root, scope) for scope in self._orders]):  # noqa: C419 (sorts them all)
                return format_frame(self._frame), self._items
        return None

    def _sort(self, root: Row, scope: int) -> bool:
        (field, way), changed = self._orders[scope], False
        for parent in self.anatomy.rows(root, self.format.scopes[scope].parent):
            values = [row.values[field] for row in parent.below[scope]]
            ordered = sorted(values, reverse=way < 0)
            changed |= ordered != values
            for row, value in zip(parent.below[scope], ordered, strict=True):
                row.values[field] = value
        return changed

    def _evaluate(self, expr: Expr, missing: Any = None) -> Any:
        if type(expr) is Const:
            return expr.value
        if (evaluator := self._compiled.get(id(expr))) is None:
            evaluator = self._compiled[id(expr)] = compile_expr(self.format, expr)
        if (value := evaluator(self._frame)) is None and missing is None:
            raise _Unmendable
        return missing if value is None else value

    def _row(self, nodes: tuple[Node | int | Array, ...], row: Row) -> None:
        row.bounds = {}
        for node in nodes:
            for part in node.parts if type(node) is Line else (node,):
                if type(part) is int:
                    self._field(part, row)
                elif isinstance(part, Choice):
                    self._choice(part, row)
                elif isinstance(part, Array | Repeat):
                    self._block(part, row)

    def _block(self, block: Array | Repeat, parent: Row) -> None:
        rows = parent.below.setdefault(block.scope, [])
        if block.scope in self.fixed_counts:
            count = self.fixed_counts[block.scope]
        elif isinstance(block.count, Until):
            count = min(max(len(rows), self._evaluate(block.count.fewest)), self._evaluate(block.count.most))
        else:
            count = int(self._evaluate(block.count))
        self._grow(count)
        del rows[count:]
        models = rows[:] if self.rng.chance(0.4) else []
        rows += [self.rng.choice(models).copy() if models else Row() for _ in range(count - len(rows))]
        frame, body = self._frame, block.fields if isinstance(block, Array) else block.body
        state = {field: self._evaluate(start, 0) for field, start in getattr(block, "counters", ())}
        offsets = frame.offsets[block.scope]
        offsets.append(offsets[-1])
        for position, row in enumerate(rows):
            frame.rows[block.scope], frame.positions[block.scope] = offsets[-1], position
            offsets[-1] += 1
            for field, value in state.items():
                frame.values[field] = value
                frame.columns[field].append(value)
            self._row(body, row)
            if state and isinstance(block, Repeat):
                for update in sorted(block.updates, key=lambda update: update.scope):
                    if update.scope == block.scope or self.anatomy.rows(row, update.scope, block.scope):
                        state[update.counter] = int(self._evaluate(update.value, state[update.counter]))

    def _grow(self, items: int) -> None:
        self._items += items
        if items < 0 or self._items > self.most_items:
            raise _Unmendable

    def _passes(self, tests: list[Evaluator]) -> bool:
        return all((result := test(self._frame)) is None or result for test in tests)

    def _choice(self, choice: Choice, parent: Row) -> None:
        allowed = [entry for entry in choice.entries if self._passes(self._openings[entry.scope])]
        if not allowed:
            raise _Unmendable
        chosen = self.rng.choice([entry for entry in allowed if parent.below.get(entry.scope)] or allowed)
        for entry in choice.entries:
            offsets = self._frame.offsets[entry.scope]
            self._frame.rows[entry.scope] = offsets[-1]
            offsets.append(offsets[-1] + (entry is chosen))
            parent.below[entry.scope] = (parent.below.get(entry.scope) or [Row()]) if entry is chosen else []
        self._row(chosen.body, parent.below[chosen.scope][0])

    def _field(self, field: int, row: Row) -> None:
        rule, frame = self.format.fields[field].rule, self._frame
        value = self.fixed_values.get(field, row.values.get(field))
        settle = self._number if rule.numeric else self._string
        low, high, redraw = settle(field, rule)
        row.bounds[field] = low, high
        ruled = field in self._tests or field in self._keys or field in self._graphs
        for attempt in range(_RETRIES):
            value = redraw(value, attempt)
            frame.values[field] = decimal_of(value, rule) if rule.fractional else value
            if value is not None and (not ruled or self._fits(field)):
                if type(value) is str:
                    self._grow(len(value) // 2)
                row.values[field] = value
                frame.columns[field].append(frame.values[field])
                return
        raise _Unmendable

    def _number(self, field: int, rule: Kind) -> tuple[int, int, Callable[[Any, int], Any]]:
        unit, rng = self.anatomy.units.get(field, 1), self.rng
        step = 1 if rule.multiple_of is None else abs(self._evaluate(rule.multiple_of)) or 1
        low, high = self._evaluate(rule.low) * unit, self._evaluate(rule.high) * unit
        low, high = -(-math.ceil(low) // step) * step, math.floor(high) // step * step
        if low > high:
            raise _Unmendable
        excluded = [self._evaluate(expr) * unit for expr in rule.excluded] if rule.excluded else ()
        choices = rule.choices

        def redraw(value: Any, attempt: int) -> Any:
            if value is None:
                top = min(high, low + 4) if field in self.anatomy.sizes else high
                value = rng.spread(low, top) if rng.chance(0.5) else rng.integer(low, top)
            elif attempt and high - low < 40 * step:  # goes through a short range, for a permutation
                value = value + step if value < high else low
            elif attempt:
                value += step * rng.integer(-attempt * attempt, attempt * attempt)
            value = low if value < low else high if value > high else value // step * step
            if choices and value not in choices:
                value = rng.choice(choices)
            while value in excluded and value < high:
                value += step
            return value

        return low, high, redraw

    def _string(self, field: int, rule: Kind) -> tuple[int, int, Callable[[Any, int], Any]]:
        shortest, longest = max(0, int(self._evaluate(rule.low))), int(self._evaluate(rule.high))
        if shortest > min(longest, 2 * self.most_items):
            raise _Unmendable
        rng = self.rng

        def redraw(text: Any, attempt: int) -> Any:
            if text is None or attempt:
                text = text or ""
                at = rng.integer(0, len(text))
                text = text[:at] + rng.choice(rule.chars) + text[at + 1 :]
            return respell(rng, rule, text, shortest, longest)

        return shortest, longest, redraw

    def _fits(self, field: int) -> bool:
        """Whether the field's value keeps the rules; if so, it is taken."""
        frame = self._frame
        if field in self._tests and not self._passes(self._tests[field]):
            return False
        keys = [
            (rule, frame.rows[within] if within != ROOT else 0, *(arg(frame) for arg in args))
            for rule, within, args in self._keys.get(field, ())
        ]
        if any(key in self._taken for key in keys) or (field in self._graphs and not self._joins(field)):
            return False
        self._taken.update(dict.fromkeys(keys))
        return True

    def _joins(self, field: int) -> bool:
        graph, ends = self._graphs[field]
        u, v = (end(self._frame) for end in ends)
        owner = "graph", field, self._frame.rows[self.format.scopes[graph.scope].parent]
        edges, leaders = self._taken.setdefault(owner, (set(), {}))
        if "forest" in graph.words:
            while u in leaders:
                u = leaders[u]
            while v in leaders:
                v = leaders[v]
            if u != v:
                leaders[u] = v
            return bool(u != v)
        edge = (u, v) if "directed" in graph.words else (min(u, v), max(u, v))
        if "simple" in graph.words and (u == v or edge in edges):
            return False
        edges.add(edge)
        return True
