"""Restates a format so that every decision but a string's characters is an integer field.

A decimal gets a field for its digits, a word or a `one_of` one for its number, a string one for its
length, an `until` one for its rounds, and `a[i-1]` a counter that remembers the last value.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal

from setterkit.constraints.distinct.rule import Distinct
from setterkit.generate.analyse.algebra import Algebra
from setterkit.generate.analyse.cells import enough_cells
from setterkit.generate.analyse.tags import pool_of
from setterkit.generate.records import Origin
from setterkit.kinds.integer import Integer
from setterkit.model.by_rows import by_rows
from setterkit.model.expr import (
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Part,
    Position,
    Ref,
    column_asked,
    conjuncts,
    fields_in,
    quantifiers,
    questions,
    walk,
)
from setterkit.model.format import (
    ROOT,
    Array,
    Choice,
    Field,
    Format,
    Line,
    Node,
    Repeat,
    Until,
    Update,
    with_nodes,
)
from setterkit.model.intervals import interval
from setterkit.model.kind import Kind
from setterkit.model.rewrite import ONE, ZERO, any_of, number, op, rewrite, substitute
from setterkit.model.scalar import COMPARISONS
from setterkit.model.structure import structure_of
from setterkit.model.table import Strings
from setterkit.model.words import expr_text, rule_text

Purpose = Literal["value", "decimal", "word", "entry", "length", "rounds"]
_LOOK_BACK = 4  # rows; a condition that reaches further back is met by retries


@dataclass(frozen=True)
class Step:
    """`number` is a scope for `rows` and `state`, else a field."""

    kind: Literal["rows", "state", "integer", "text", "key"]
    number: int


@dataclass(frozen=True)
class Rule:
    scope: int
    test: Expr
    origin: Origin


@dataclass
class Loop:
    """A scope's counters, with their first values, and their updates."""

    starts: dict[int, Expr] = field(default_factory=dict)
    updates: list[Update] = field(default_factory=list)


class Restated:
    def __init__(self, fmt: Format) -> None:
        self.source = fmt
        self.fields = list(fmt.fields)
        self.steps: list[Step] = []
        self.counts: dict[int, Expr] = {}
        self.kinds: dict[int, Purpose] = {}  # of each integer field that is drawn
        self.stand_in: dict[int, int] = {}  # a decimal, word, key or string -> its integer field
        self.words: dict[int, tuple[str, ...]] = {}  # of a `word` or `entry` field
        self.entries: dict[int, tuple[int, ...]] = {}  # of an `entry` field: the scope that each value opens
        self.loops: dict[int, Loop] = {}
        self.memories: dict[int, int] = {}  # field -> the counter that holds its value in the row before
        self.rules: list[Rule] = []
        self.late = set(_postponed(fmt))  # the fields that are drawn last
        self.sources = dict(_borrowed(fmt, self.late))  # a string -> the earlier column that it is taken from
        sets = list(_numbered_sets(fmt))
        self.numbered = {bag for bag, _, _ in sets}  # the sets of strings that numbers stand for
        self.pools = {own: pool for _, fields, pool in sets for own in fields if pool}
        for _, fields, _ in sets:  # the strings of one set need one numbering
            if len({self.sources.get(own) for own in fields}) > 1:
                self.sources = {own: source for own, source in self.sources.items() if own not in fields}
        self.tags: dict[int, int] = {}  # a string that has a pool or a source -> its place in that
        self._body(fmt.body, ROOT)
        late = {each.get(own, own) for own in self.late for each in ({}, self.stand_in, self.tags)}
        self.steps.sort(key=lambda step: step.kind in ("integer", "text") and step.number in late)
        for condition in (*fmt.conditions, *enough_cells(fmt)):
            whole, origin = (condition.scope, condition.test), Origin(condition.text, condition.line)
            for scope, test in by_rows(fmt, *whole) if any(quantifiers(condition.test)) else [whole]:
                self.rules.append(self._looking_back(Rule(scope, self.restate(test), origin)))
        self.format = replace(fmt, body=with_nodes(fmt.body, self._with_items), fields=tuple(self.fields))

    def _with_items(self, node: Node) -> Node:
        """`in` is evaluated from the changes that the format holds, so those are restated too."""
        is_own = isinstance(node, Repeat) and node.sets
        return (
            replace(node, updates=tuple(self.loops[node.scope].updates))
            if is_own and isinstance(node, Repeat)
            else node
        )

    def _item(self, item: Expr, bag: int) -> Expr:
        if bag not in self.numbered or not isinstance(item, Ref):
            return self.restate(item)
        return Ref(self.tags.get(item.field, self.stand_in[item.field]))

    def origin(self, number: int) -> Origin:
        """The rule that the description gives a field."""
        shown = next((own for own, other in self.stand_in.items() if other == number), number)
        known = self.fields[shown]
        text = rule_text(self.source, shown) if shown < len(self.source.fields) else "within its limits"
        return Origin(f"{known.name} is {text}", known.line)

    def _integer(self, name: str, scope: int, rule: Kind, line: int, kind: Purpose) -> int:
        new = len(self.fields)
        self.fields.append(Field(new, name, name, scope, rule, "value", line))
        self.kinds[new] = kind
        self.steps.append(Step("integer", new))
        return new

    def _rows(self, scope: int, count: Expr | Until, line: int, name: str = "the number of rounds") -> None:
        if isinstance(count, Until):
            rule = Integer(self.restate(count.fewest), self.restate(count.most))
            count = Ref(self._integer(name, self.source.scopes[scope].parent, rule, line, "rounds"))
        self.counts[scope] = restated = self.restate(count)
        self.steps += [Step("rows", scope), Step("state", scope)]
        if not isinstance(count, Const):
            origin = Origin("a count is not negative", line)
            self.rules.append(Rule(self.source.scopes[scope].parent, op(">=", restated, 0), origin))

    def _body(self, body: tuple[Node, ...], scope: int) -> None:
        for node in body:
            if isinstance(node, Repeat):
                self._repeat(node)
            elif isinstance(node, Choice):
                self._choice(node, scope)
            else:
                for part in node.parts:
                    if isinstance(part, Array):
                        first = self.fields[part.fields[0]]
                        self._rows(part.scope, part.count, first.line, f"len({first.name})")
                    for own in part.fields if isinstance(part, Array) else (part,):
                        self._field(self.fields[own])

    def _repeat(self, repeat: Repeat) -> None:
        self._rows(repeat.scope, repeat.count, repeat.line)
        self._body(repeat.body, repeat.scope)
        if repeat.counters:
            updates = [
                replace(u, value=self.restate(u.value), item=u.item and self._item(u.item, u.counter))
                for u in repeat.updates
            ]
            self.loops[repeat.scope] = Loop(
                {own: self.restate(start) for own, start in repeat.counters}, updates
            )
        if isinstance(repeat.count, Until) and repeat.count.sentinel and isinstance(repeat.body[0], Line):
            self._unlike(repeat.body[0], repeat.count.sentinel, repeat)

    def _unlike(self, line: Line, sentinel: str, repeat: Repeat) -> None:
        """A round that starts with the sentinel would end the block."""
        parts = [part for part in line.parts if isinstance(part, int)]
        tokens = sentinel.split(" ", max(len(parts) - 1, 0))
        if len(tokens) != len(parts):
            return
        tests = []
        for part, token in zip(parts, tokens, strict=True):
            try:
                is_number = self.fields[part].rule.numeric
                tests.append(op("!=", Ref(part), number(Fraction(token)) if is_number else Const(token)))
            except (ValueError, ZeroDivisionError):
                return
        origin = Origin(f"no round starts with '{sentinel}'", repeat.line)
        self.rules.append(Rule(repeat.scope, self.restate(any_of(tests)), origin))

    def _choice(self, choice: Choice, scope: int) -> None:
        key = self.fields[choice.entries[0].key]
        words = tuple(word for entry in choice.entries for word in entry.keys)
        which = self._integer(key.name, scope, Integer(ZERO, Const(len(words) - 1)), key.line, "entry")
        self.words[which] = words
        self.entries[which] = tuple(entry.scope for entry in choice.entries for _ in entry.keys)
        for entry in choice.entries:
            self.stand_in[entry.key] = which
            self.counts[entry.scope] = any_of(op("==", Ref(which), words.index(word)) for word in entry.keys)
            self.steps += [Step("rows", entry.scope), Step("key", entry.key)]
            self._body(entry.body, entry.scope)

    def _field(self, own: Field) -> None:
        rule = own.rule
        if own.role == "key":
            return
        low, high, *excluded = map(self.restate, (rule.low, rule.high, *rule.excluded))
        if rule.whole:
            step = rule.multiple_of and self.restate(rule.multiple_of)
            rule = replace(rule, low=low, high=high, multiple_of=step, excluded=tuple(excluded))
            self.fields[own.id], self.kinds[own.id] = replace(own, rule=rule), "value"
            self.steps.append(Step("integer", own.id))
        elif rule.numeric:
            low, high, *excluded = (op("*", term, rule.unit) for term in (low, high, *excluded))
            scaled = Integer(low, high, excluded=tuple(excluded))
            self.stand_in[own.id] = self._integer(own.name, own.scope, scaled, own.line, "decimal")
        elif (words := _words_of(rule)) is not None:
            words = tuple(sorted(words))  # so that an order of words is one of their numbers
            index = self._integer(own.name, own.scope, Integer(ZERO, Const(len(words) - 1)), own.line, "word")
            self.stand_in[own.id], self.words[index] = index, words
            size = self.restate(op("len", Ref(own.id)))
            fits = op("and", op(">=", size, low), op("<=", size, high))
            self.rules.append(Rule(own.scope, fits, self.origin(index)))
        else:
            if own.id in self.pools or own.id in self.sources:
                numbers = Integer(ZERO, op("-", self._places(own.id), 1))
                self.tags[own.id] = self._integer(own.name, own.scope, numbers, own.line, "value")
            length = self._integer(f"len({own.name})", own.scope, Integer(low, high), own.line, "length")
            self.stand_in[own.id] = length
            self.fields[own.id] = replace(own, rule=replace(rule, low=low, high=high))
            least = op(">=", Ref(length), int(rule.numeral))
            self.rules.append(Rule(own.scope, least, self.origin(length)))
            self.steps.append(Step("text", own.id))

    def _places(self, own: int) -> Expr:
        """How many strings a tag chooses from."""
        if (source := self.sources.get(own)) is None:
            return Const(len(self.pools[own]))
        apart = Aggregate.of(Distinct(), source.within, source.parts)
        if any(apart in conjuncts(condition.test) for condition in self.source.conditions):
            return replace(source, name="len")
        return op("min", replace(source, name="len"), source)

    def _tagged(self, *exprs: Expr) -> list[Expr] | None:
        """Strings that are all taken from one column compare as their places in it do."""
        fields = [expr.field for expr in exprs if isinstance(expr, Ref) and expr.field in self.sources]
        if len(fields) < len(exprs) or len({self.sources[own] for own in fields}) > 1:
            return None
        return [Ref(self.tags[own]) for own in fields]

    def _tag_within(self, expr: Expr, within: int) -> Expr | None:
        """The tag, if all the rows under one of `within` take from the same list."""
        source = self.sources.get(expr.field) if isinstance(expr, Ref) else None
        return Ref(self.tags[max(fields_in(expr))]) if source and source.within <= within else None

    def restate(self, expr: Expr) -> Expr:
        return rewrite(expr, self._restated)

    def _as(self, expr: Expr, *kinds: Purpose) -> Ref | Element | None:
        """The same place in the field's integer field, if that is of one of these kinds."""
        if (
            not isinstance(expr, Ref | Element)
            or self.kinds.get(self.stand_in.get(expr.field, -1)) not in kinds
        ):
            return None
        own = self.stand_in[expr.field]
        return (
            Ref(own)
            if isinstance(expr, Ref)
            else Element(own, self.restate(expr.position), expr.row and self.restate(expr.row))
        )

    def _numbered(self, expr: Expr) -> tuple[Expr, tuple[str, ...]] | None:
        """A word, or an aggregate of words, as the same of their numbers."""
        if not isinstance(expr, Aggregate):
            index = self._as(expr, "word", "entry")
            return None if index is None else (index, self.words[index.field])
        found = [self._as(part.args[0], "word", "entry") for part in expr.parts]
        indices = [index for index in found if index is not None]
        if len(indices) < len(found) or len({self.words[index.field] for index in indices}) > 1:
            return None
        parts = tuple(Part(part.scope, (index,)) for part, index in zip(expr.parts, indices, strict=True))
        which = indices[0].field
        if {part.scope for part in parts} == set(self.entries.get(which, ())):
            parts = (Part(self.fields[which].scope, (Ref(which),)),)
        return replace(expr, parts=parts), self.words[which]

    def _restated(self, expr: Expr) -> Expr | None:
        if (digits := self._as(expr, "decimal")) is not None:
            return op("*", digits, number(Fraction(1, self.fields[getattr(expr, "field", 0)].rule.unit)))
        if isinstance(expr, Aggregate) and expr.rule and expr.rule.direction:
            part = expr.parts[0]
            if len(expr.parts) == 1 and (tag := self._tag_within(part.args[0], expr.within)):
                return replace(expr, parts=(Part(part.scope, (tag,)),))
            numbered = self._numbered(expr)
            return numbered[0] if numbered and list(numbered[1]) == sorted(numbered[1]) else None
        if isinstance(expr, Aggregate) and (
            expr.rule.ordinal and not expr.rule.textual if expr.rule else expr.name == "count_distinct"
        ):
            if len(expr.parts) > 1:
                numbered = self._numbered(expr) if len(expr.parts[0].args) == 1 else None
                return numbered and numbered[0]
            args = tuple(
                self._as(arg, "word", "entry") or self._tag_within(arg, expr.within) or self.restate(arg)
                for arg in expr.parts[0].args
            )
            given = tuple(map(self.restate, expr.given))
            return replace(expr, parts=(Part(expr.parts[0].scope, args),), given=given)
        if not isinstance(expr, Op):
            return None
        first, last = expr.args[0], expr.args[-1]
        if expr.name in COMPARISONS and (tags := self._tagged(first, last)):
            return op(expr.name, *tags)
        if source := column_asked(expr):
            if isinstance(first, Ref) and self.sources.get(first.field) == source:
                return ONE
            word, listed = self._numbered(first), self._numbered(source)
            if word and listed and word[1] == listed[1]:
                return Op("in", (word[0], listed[0]))
            parts = tuple(Part(part.scope, tuple(map(self.restate, part.args))) for part in source.parts)
            return Op("in", (self.restate(first), replace(source, parts=parts)))
        if expr.name == "in":
            return Op("in", (self._item(*next(questions(expr))), last))
        if expr.name in ("len", "digit_count") and (length := self._as(first, "length")) is not None:
            return length
        words = [
            self._numbered(a) if getattr(a, "name", "first") in ("first", "last") else None
            for a in (first, last)
        ]
        if expr.name in ("==", "!=") and words[0] and words[1] and words[0][1] == words[1][1]:
            return op(expr.name, words[0][0], words[1][0])
        for arg, found in zip((first, last), words, strict=True):
            if found and expr.name != "char" and all(a == arg or isinstance(a, Const) for a in expr.args):
                results = [substitute(expr, {arg: Const(word)}) for word in found[1]]
                return _looked_up(found[0], results, expr.name in COMPARISONS)
        return None

    def _looking_back(self, rule: Rule) -> Rule:
        """`a[i] < a[i+1]` becomes a condition on each row and counters that remember earlier rows."""
        algebra = Algebra(replace(self.source, fields=tuple(self.fields)), self.counts)
        here = Position(rule.scope)
        shifts: dict[Element | Ref, int] = {}
        for node in walk(rule.test):
            if isinstance(node, Element) and node.row is not None:
                return rule
            if isinstance(node, Element) and self.fields[node.field].scope == rule.scope:
                shift = algebra.tidy(op("-", node.position, here))
                if isinstance(shift, Const) and node.field in self.kinds:
                    shifts[node] = int(shift.value)
        own = {n for n in walk(rule.test) if isinstance(n, Ref) and self.fields[n.field].scope == rule.scope}
        if (
            not shifts
            or any(quantifiers(rule.test))
            or any(isinstance(n, Aggregate) for n in walk(rule.test))
        ):
            return rule
        reach = [*shifts.values(), *([0] if own else [])]
        ahead, behind = max(reach), min(reach)
        if ahead - behind > _LOOK_BACK or (ahead and any(ref.field not in self.kinds for ref in own)):
            return rule
        values: dict[Expr, Expr] = {here: op("-", here, ahead)}
        shifts.update(dict.fromkeys(sorted(own, key=lambda ref: ref.field), 0))
        for place, rows in shifts.items():
            values[place] = Ref(self._earlier(place.field, ahead - rows))
        first, last = max(ahead - behind, ahead), op("+", self.counts[rule.scope], min(ahead, 0))
        outside = op("or", op("<", here, first), op(">=", here, last) if ahead < 0 else ZERO)
        return replace(rule, test=op("or", outside, substitute(rule.test, values)))

    def _earlier(self, own: int, rows: int) -> int:
        for _ in range(rows):
            if own not in self.memories:
                known, new = self.fields[own], len(self.fields)
                rule = Integer()
                self.fields.append(
                    Field(new, known.name, known.name, known.scope, rule, "counter", known.line)
                )
                loop = self.loops.setdefault(known.scope, Loop())
                loop.starts[new] = ZERO
                loop.updates.append(Update(new, Ref(own), known.scope))
                self.memories[own] = new
            own = self.memories[own]
        return own

    def describe(self, expr: Expr) -> str:
        return expr_text(self.format, expr)

    def integers(self) -> Iterator[Field]:
        """The integer fields that are drawn, in order."""
        return (self.fields[step.number] for step in self.steps if step.kind == "integer")


def _members(fmt: Format) -> Iterator[tuple[Field, Aggregate]]:
    """Each `x in column` that holds of all the values of a field."""
    for condition in fmt.conditions:
        for test in conjuncts(condition.test):
            item = test.args[0] if isinstance(test, Op) else None
            own = fmt.fields[item.field] if isinstance(item, Ref) else None
            if own and own.scope == condition.scope and (source := column_asked(test)):
                yield own, source


def _postponed(fmt: Format) -> Iterator[int]:
    """The members of a column that is read later, if nothing else has to wait for them."""
    members, structure = list(_members(fmt)), structure_of(fmt)
    rules = [own.rule for own in fmt.fields]
    bounds = [term for own in rules for term in (own.low, own.high, own.multiple_of or ONE, *own.excluded)]
    needs = [*bounds, *(source for _, source in members), *(s.most for s in structure.series)]
    needs += [term for graph in fmt.graphs for term in (*graph.ends, graph.low, graph.high)]
    needs += [start for repeat in fmt.counting() for _, start in repeat.counters]
    needs += [update.item or update.value for repeat in fmt.counting() for update in repeat.updates]
    nodes = (node for expr in (*bounds, *(each.test for each in fmt.conditions)) for node in walk(expr))
    by_turns = {fmt.fields[node.field].scope for node in nodes if isinstance(node, Element)}
    by_turns |= {repeat.scope for repeat in fmt.counting()}
    for own, source in members:
        free = by_turns.isdisjoint(fmt.path(own.scope)) and not any(own.id in fields_in(e) for e in needs)
        if free and own.role == "value" and max(fields_in(source)) > own.id:
            yield own.id


def _borrowed(fmt: Format, late: set[int]) -> Iterator[tuple[int, Aggregate]]:
    """The strings among those members whose column is drawn first."""
    for own, source in _members(fmt):
        lists = [fmt.fields[other] for other in fields_in(source)]
        plain = not any(each.rule.numeric or _words_of(each.rule) for each in (own, *lists))
        if plain and (own.id in late or all(each.id < own.id for each in lists)):
            yield own.id, source


def _numbered_sets(fmt: Format) -> Iterator[tuple[int, set[int], Strings | None]]:
    """The sets of strings whose items are fields with one rule: each with those, and their pool."""
    updates = [update for repeat in fmt.counting() for update in repeat.updates]
    exprs = [*(rule.test for rule in fmt.conditions), *(update.value for update in updates)]
    items = [(update.item, update.counter) for update in updates if update.item]
    items += [each for expr in exprs for each in questions(expr)]
    for bag in sorted({bag for _, bag in items}):
        own = [item for item, other in items if other == bag]
        fields = [fmt.fields[item.field] for item in own if isinstance(item, Ref)]
        if len(fields) == len(own) and len({field.rule for field in fields}) == 1:
            rule, rounds = fields[0].rule, interval(fmt, Position(fmt.fields[bag].scope))[1]
            pool = None if _words_of(rule) else pool_of(rule, int(rounds or 0))
            if pool or _words_of(rule):
                yield bag, {field.id for field in fields}, pool


def _words_of(rule: Kind) -> tuple[str, ...] | None:
    if rule.words:
        return rule.words
    single = rule.textual and rule.low == rule.high == ONE and rule.automaton is None
    return tuple(char for char in rule.chars if char != " " or not rule.trimmed) if single else None


def _looked_up(index: Expr, results: list[Expr], truths: bool) -> Expr:
    """`results[index]`."""
    if len(set(results)) == 1:
        return results[0]
    if truths and results.count(ZERO) == 1:
        return op("!=", index, results.index(ZERO))
    cases = [(op("==", index, at), result) for at, result in enumerate(results) if result != ZERO]
    terms = [test if truths else op("*", test, result) for test, result in cases]
    while len(terms) > 1:  # in pairs, so that a long list does not nest deeply
        pairs = [terms[at : at + 2] for at in range(0, len(terms), 2)]
        terms = [op("or" if truths else "+", *pair) if len(pair) == 2 else pair[0] for pair in pairs]
    return terms[0]
