"""Knows a rule by its form, and makes it a demand that can be built: a limit, a total, a shape."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce

from setterkit.constraints.mirrors import Symmetric
from setterkit.constraints.orders import Order
from setterkit.constraints.table import COLUMN_RULES
from setterkit.generate.analyse.algebra import denominator
from setterkit.generate.analyse.demands import Pin, Shape, Tally, Total, Variety
from setterkit.generate.analyse.placing import Placer
from setterkit.generate.analyse.ranges import ends_of
from setterkit.generate.analyse.restate import Rule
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
    fields_in,
    questions,
    walk,
)
from setterkit.model.linear import Linear, build, offset, scale
from setterkit.model.rewrite import ONE, ZERO, any_of, number, op, substitute
from setterkit.model.scalar import BITWISE, COMPARISONS, ORDERS


class Solver(Placer):
    def _solve(self, field: int, rule: Rule, inner: list[Expr], unless: Expr) -> bool:
        test = inner[0]
        for node in walk(rule.test):
            source = column_asked(node)
            if source and node == Op("in", (Ref(field), source)) and self.time(source) < self.time_of(field):
                self._of_column(field, source, rule, unless if inner == [node] else ONE)
        if len(inner) > 1:
            return self._either(field, rule, inner, unless)
        if isinstance(test, Aggregate):
            return unless == ZERO and self._shape(field, test, rule)
        if not isinstance(test, Op):
            return False
        first, own = test.args[0], rule.scope == self.format.fields[field].scope
        if test.name == "not" and isinstance(first, Aggregate) and first.rule and first.rule.opposite():
            return unless == ZERO and self._shape(field, replace(first, rule=first.rule.opposite()), rule)
        if first == Ref(field) and unless == ZERO and own and (test.name == "prime" or test.name in ORDERS):
            self.demands[field].prime |= test.name == "prime"
            self.demands[field].order = COLUMN_RULES.get(test.name)
            if test.name == "prime":
                self.add(rule.scope, op(">=", first, 2), rule.origin)
            return False
        for item, bag in questions(test):
            self._of_set(item, bag, test, unless, rule)
        if test.name not in COMPARISONS:
            return False
        if self.format.is_text(first):
            return self._of_text(field, test, unless, rule)
        return self._of_numbers(field, test, unless, rule)

    def _of_numbers(self, field: int, test: Op, unless: Expr, rule: Rule) -> bool:
        """A comparison with zero."""
        first, own = test.args[0], rule.scope == self.format.fields[field].scope
        form = self.algebra.linear(first)
        terms = {term: value for term, value in form.items() if field in fields_in(term)}
        rest = build({term: value for term, value in form.items() if term not in terms})
        term, factor = next(iter(terms.items()), (ZERO, 1))
        edge = self.algebra.tidy(op("*", rest, number(-1 / Fraction(factor))))
        if len(terms) == 1 and isinstance(term, Aggregate) and term.name in ("first", "last", "min", "max"):
            return self._of_rows(term, test, factor > 0, unless, rule)
        if len(terms) == 1 and own and isinstance(term, Op) and term.name == "%" and unless == ZERO:
            none = test.name == ">=" and factor < 0 and edge == ZERO  # no remainder is negative
            return self._congruence(field, term, "==" if none else test.name, edge)
        if len(terms) == 1 and isinstance(term, Op) and term.name == "%" and unless == ZERO:
            return self._residue(field, term, test.name, edge, rule.scope)
        if own and test.name != "!=" and field in self.restated.kinds:
            if self._across_rows(field, test, rule):
                return False
            self._of_bits(field, test, unless, rule)
        if test.name == "!=":
            if own and term == Ref(field) and len(terms) == 1:
                self.demands[field].excluded.append((edge, unless))
            return False
        if test.name == "==":
            self.add(
                rule.scope, op("or", unless, op("and", op(">=", first, 0), op("<=", first, 0))), rule.origin
            )
            parts = self.algebra.split(first, field)
            if parts and parts[0] not in (ONE, Const(-1)):
                self.add(rule.scope, op("or", unless, op("==", op("%", parts[1], parts[0]), 0)), rule.origin)
            return True
        if len(terms) == 1 and isinstance(term, Aggregate) and term.rule and term.rule.measure:
            ends = (edge, None) if factor > 0 else (None, edge)
            return unless == ZERO and term.within == rule.scope and self._shape(field, term, rule, *ends)
        if len(terms) == 1 and getattr(term, "name", "") == "count_distinct":
            return self._variety(
                field, term, Variety(rule.scope, 1 if factor > 0 else -1, edge, unless), rule
            )
        if field not in self.restated.kinds:
            return self._tally(field, terms, rest, unless, rule)
        if any(isinstance(node, Aggregate) and field in fields_in(node) for node in walk(first)):
            return self._total(field, terms, rest, unless, rule)
        return own and self.limit(field, first, unless, rule.origin)

    def _of_column(self, field: int, source: Aggregate, rule: Rule, unless: Expr) -> None:
        """A member needs a column that is not empty, and different members need as many values."""
        demands, size = self.demands[field], replace(source, name="len")
        demands.lenders.append(source)
        self.add(rule.scope, op("or", unless, op(">=", size, 1)), rule.origin)
        if unless == ZERO and rule.scope == self.format.fields[field].scope:
            demands.source = source
            for shape in demands.shapes:
                if shape.rule.apart and shape.parts == ((field,),) and shape.within >= source.within:
                    rows = Aggregate("len", shape.within, (Part(rule.scope, (Ref(field),)),))
                    self.add(
                        shape.within, op("and", op("<=", rows, size), op("<=", rows, source)), rule.origin
                    )

    def _of_set(self, item: Expr, bag: int, test: Expr, unless: Expr, rule: Rule) -> None:
        """A member needs a set that is not empty, and an outsider one that is not full."""
        question, fields = Op("in", (item, Ref(bag))), self.format.fields
        added = [
            u.item for u in self.restated.loops[fields[bag].scope].updates if u.counter == bag and u.adds
        ]
        rules = {fields[own.field].rule if isinstance(own, Ref) else None for own in (item, *added)}
        if test == question:
            self.add(rule.scope, op("or", unless, op(">=", Ref(bag), 1)), rule.origin)
        elif test == Op("not", (question,)) and len(rules) == 1 and (own := rules.pop()) and own.whole:
            room = Const(len(own.choices) - 1) if own.choices else op("-", own.high, own.low)
            if self.algebra.home(room) < fields[bag].scope:
                self.add(rule.scope, op("or", unless, op("<=", Ref(bag), room)), rule.origin)

    def _across_rows(self, field: int, test: Op, rule: Rule) -> bool:
        """`d[i][j] == d[j][i]` is a symmetry, and `d[i][j] <= d[i+1][j]` an order of each column."""
        form, above = self.algebra.linear(test.args[0]), self.format.scopes[rule.scope].parent
        sign, gap, other = form.pop(Ref(field), 0), -form.pop(ONE, 0), next(iter(form), None)
        if (
            not isinstance(other, Element)
            or other.row is None
            or form != {other: -sign}
            or other.field != field
        ):
            return False
        shape = Shape(Symmetric(), self.format.scopes[above].parent, ((field,),), rule.origin)
        if other.indices != (Position(rule.scope), Position(above)) or test.name != "==" or gap:
            step = offset(other.row, Position(above))
            if (
                other.position != Position(rule.scope)
                or step not in (1, -1)
                or gap not in (0, 1)
                or test.name != ">="
            ):
                return False
            shape = replace(shape, rule=Order(-1 if sign * step > 0 else 1, bool(gap)), down=True)
        self.demands[field].shapes.append(shape)
        return True

    def _of_bits(self, field: int, test: Op, unless: Expr, rule: Rule) -> None:
        gap, bits = test.args[0], self.demands[field].bits
        form = self.algebra.linear(gap)
        own = [t for t in form if isinstance(t, Op) and t.name in BITWISE and field in fields_in(t)]
        if not own or denominator(gap) > 1 or gap in bits or build(scale(form, -1)) in bits:
            return
        if any(isinstance(node, Aggregate | Element) and field in fields_in(node) for node in walk(gap)):
            return
        far = op("abs", gap) if test.name == "==" else op("max", op("neg", gap), 0)
        if test.name == "==" and own[0].name != "popcount":  # the bits that differ
            rest = self.algebra.tidy(op("-", own[0], op("*", gap, number(form[own[0]]))))
            far = op("popcount", op("xor", own[0], rest)) if form[own[0]] in (1, -1) else far
            others = [arg for arg in own[0].args if field not in fields_in(arg)]
            if own[0].name != "xor" and others and field not in fields_in(rest) and form[own[0]] in (1, -1):
                # `a | b == m` needs `a | m == m`, which is then asked of the earlier value.
                self.add(
                    rule.scope, op("or", unless, op("==", op(own[0].name, *others, rest), rest)), rule.origin
                )
        bits[gap] = far if unless == ZERO else op("*", far, op("not", unless))

    def _either(self, field: int, rule: Rule, inner: list[Expr], unless: Expr) -> bool:
        """Bounds on one side, of which any may hold, are the loosest of them."""
        slacks = [test.args[0] for test in inner if isinstance(test, Op) and test.name == ">="]
        own = rule.scope == self.format.fields[field].scope and field in self.restated.kinds
        limits = [self.as_limit(field, slack, unless, rule.origin) for slack in slacks if own]
        sides = {limit.side for limit in limits if limit}
        edges = [limit.edge for limit in limits if limit and limit.edge]
        if len(edges) < len(inner) or len(sides) > 1:
            return False
        side = sides.pop()
        edge = reduce(partial(op, "min" if side > 0 else "max"), edges)
        slack = self.algebra.tidy(op("*", op("-", Ref(field), edge), side))
        return self.limit(field, slack, unless, rule.origin)

    def _congruence(self, field: int, term: Op, name: str, remainder: Expr) -> bool:
        parts, step, demands = self.algebra.split(term.args[0], field), term.args[1], self.demands[field]
        if name == "!=" and step == Const(2):
            name, remainder = "==", op("-", 1, remainder)
        usable = parts and field not in fields_in(step) and (self.algebra.span(step)[0] or 0) >= 1
        if parts and usable and name == "==" and parts[0] in (ONE, Const(-1)) and demands.step is None:
            demands.step, demands.offset = (
                step,
                self.algebra.tidy(op("*", op("-", remainder, parts[1]), parts[0])),
            )
        return False

    def _residue(self, field: int, term: Op, name: str, remainder: Expr, within: int) -> bool:
        own, step = self.format.fields[field].scope, term.args[1]
        if name == "!=" and step == Const(2):
            name, remainder = "==", op("-", 1, remainder)
        summed = term.args[0] == Aggregate("sum", within, (Part(own, (Ref(field),)),))
        if summed and name == "==" and field not in fields_in(step):
            self.demands[field].residues[within] = step, remainder
        return False

    def _of_rows(self, term: Aggregate, test: Op, rising: bool, unless: Expr, rule: Rule) -> bool:
        """A comparison of `first`, `last`, `min` or `max` is one of some rows, of all rows, or of at
        least one.
        """
        if term.within != rule.scope:
            return False
        items = [(part.scope, substitute(test, {term: part.args[0]})) for part in term.parts]
        if term.name in ("first", "last"):
            scope, item = items[0 if term.name == "first" else -1]
            for level in self.format.path(scope)[len(self.format.path(term.within)) :]:
                if self.format.scopes[level].kind == "entry":
                    return False
                end = ZERO if term.name == "first" else op("-", self.restated.counts[level], 1)
                item = op("or", op("!=", Position(level), end), item)
            self.add(scope, op("or", unless, item), rule.origin)
        elif test.name == "==":
            sides = op("and", op(">=", *test.args), op("<=", *test.args))
            self.add(rule.scope, op("or", unless, sides), rule.origin)
        elif test.name == "!=":
            return False
        elif rising == (term.name == "min"):
            for scope, item in items:
                self.add(scope, op("or", unless, item), rule.origin)
        else:
            some = Aggregate("sum", term.within, tuple(Part(scope, (item,)) for scope, item in items))
            none = op("<", replace(term, name="len"), 1)
            self.add(rule.scope, any_of((unless, none, op(">=", some, 1))), rule.origin)
        return True

    def _summed(self, field: int, terms: Linear, scope: int) -> Linear | None:
        """What each row adds, if the terms are all sums over the field's own rows."""
        items: Linear = {}
        for term, value in terms.items():
            if not isinstance(term, Aggregate) or (term.name, term.within) != ("sum", scope):
                return None
            if term.parts[0].scope != self.format.fields[field].scope:
                return None
            items[term.parts[0].args[0]] = value
        return items

    def as_total(self, field: int, terms: Linear, rest: Expr, unless: Expr, rule: Rule) -> Total | None:
        items = self._summed(field, terms, rule.scope)
        if not items or any(
            isinstance(n, Aggregate | Element) and field in fields_in(n) for i in items for n in walk(i)
        ):
            return None
        item, edge = build(items), None
        if (parts := self.algebra.split(item, field)) and isinstance(parts[0], Const) and parts[0] != ZERO:
            others = build(self.algebra.total(rule.scope, self.format.fields[field].scope, parts[1]))
            edge = build(scale(self.algebra.linear(op("+", rest, others)), -1 / Fraction(parts[0].value)))
        return Total(rule.scope, item, rest, self.algebra.direction(item, field), edge, unless, rule.origin)

    def _total(self, field: int, terms: Linear, rest: Expr, unless: Expr, rule: Rule) -> bool:
        if (total := self.as_total(field, terms, rest, unless, rule)) is not None:
            self.demands[field].totals.append(total)
            self._hint(field, total.item)
        return False

    def _tally(self, field: int, terms: Linear, rest: Expr, unless: Expr, rule: Rule) -> bool:
        items = (
            terms if rule.scope == self.format.fields[field].scope else self._summed(field, terms, rule.scope)
        )
        weights = []
        for term, value in (items or {}).items():
            if not isinstance(term, Op) or term.name != "count" or term.args[0] != Ref(field):
                return False
            if not isinstance(term.args[1], Const):
                return False
            weights.append((str(term.args[1].value), int(value)))
        if weights:
            self.demands[field].tallies.append(Tally(rule.scope, tuple(weights), rest, unless, rule.origin))
        return False

    def _variety(self, field: int, term: Expr, variety: Variety, rule: Rule) -> bool:
        own, is_text = self.format.fields[field].scope, field not in self.restated.kinds
        column = Aggregate("count_distinct", rule.scope, (Part(own, (Ref(field),)),))
        if (
            term == (Op("count_distinct", (Ref(field),)) if is_text else column)
            and (own == rule.scope) == is_text
        ):
            self.demands[field].varieties.append(variety)
        return False

    def _of_text(self, field: int, test: Op, unless: Expr, rule: Rule) -> bool:
        for term in walk(test):
            if isinstance(term, Aggregate) and term.name in ("first", "last") and field in fields_in(term):
                return self._of_rows(term, test, True, unless, rule)
        char, other = sorted(test.args, key=lambda arg: isinstance(arg, Const))
        indexed = isinstance(char, Op) and char.args[0] == Ref(field) and field not in fields_in(char.args[1])
        if isinstance(char, Op) and indexed and isinstance(other, Const) and test.name in ("==", "!="):
            self.demands[field].pins.append(Pin(char.args[1], str(other.value), test.name == "==", unless))
        return False

    def _alongside(self, element: Element, scope: int) -> bool:
        """Whether it is the same row of another array of the same length, as in `x[n]` and `y[n]`."""
        own, counts, scopes = (
            self.format.fields[element.field].scope,
            self.restated.counts,
            self.format.scopes,
        )
        alike = counts[own] == counts[scope] and scopes[own].parent == scopes[scope].parent
        return alike and element.indices == (Position(scope),)

    def _shape(
        self, field: int, test: Aggregate, rule: Rule, least: Expr | None = None, most: Expr | None = None
    ) -> bool:
        if test.rule is None:
            return False
        for scope, consequence in test.rule.consequences(test, rule.scope):
            self.add(scope, consequence, rule.origin)
        if test.rule.reducible:
            return True
        if test.rule.of_ranges:
            ends = ends_of(self.algebra, test.parts[0], test.within) if len(test.parts) == 1 else None
            moved = tuple(own for own in (ends.place, ends.other) if own is not None) if ends else ()
            if ends and field in moved and all(own in self.restated.kinds for own in moved):
                self.demands[field].shapes.append(
                    Shape(test.rule, test.within, (moved,), rule.origin, ends=ends)
                )
            return False
        parts = []
        for part in test.parts:
            forms = [{t: v for t, v in self.algebra.linear(arg).items() if t != ONE} for arg in part.args]
            refs = [next(iter(form)) for form in forms if len(form) == 1 and min(form.values()) > 0]
            fields = [
                r.field
                for r in refs
                if (isinstance(r, Ref) and self.format.fields[r.field].scope == part.scope)
                or (isinstance(r, Element) and not test.rule.ordinal and self._alongside(r, part.scope))
            ]
            if len(fields) < len(forms):
                return False
            parts.append(tuple(fields))
        if test.rule.only_apart and field not in self.restated.kinds:  # strings avoid the earlier columns
            earlier = tuple(part for part, own in zip(test.parts, parts, strict=True) if field not in own)
            if earlier:
                self.add(rule.scope, replace(test, parts=earlier), rule.origin)
        shape, shapes = (
            Shape(test.rule, test.within, tuple(parts), rule.origin, test.given),
            self.demands[field].shapes,
        )
        for other in shapes[:] if test.rule.measure else ():  # its limits are met together
            if replace(other, least=None, most=None) == shape:
                shapes.remove(other)
                least = op("max", least, other.least) if least and other.least else least or other.least
                most = op("min", most, other.most) if most and other.most else most or other.most
        shapes.append(replace(shape, least=least, most=most))
        return False
