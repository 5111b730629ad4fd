"""Rules that relate each row of a block to the rows of a block: which values may move to meet them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import permutations

from setterkit.constraints.distinct.rule import Distinct
from setterkit.generate.analyse.algebra import Algebra
from setterkit.generate.analyse.restate import Restated, Rule
from setterkit.generate.analyse.solve import Solver
from setterkit.model.by_rows import blocks_run, guarded
from setterkit.model.expr import (
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Position,
    Ref,
    conjuncts,
    fields_in,
    free_indices,
    quantifiers,
    span_of,
    walk,
)
from setterkit.model.format import Format
from setterkit.model.rewrite import ONE, ZERO, all_of, any_of, op, rewrite, substitute
from setterkit.model.scalar import COMPARISONS
from setterkit.validate.checks import rule_tests


@dataclass(frozen=True)
class RowRelation:
    """The last field of `format` marks the rows that are *settled*."""

    scope: int
    format: Format
    rules: list[Rule]
    fields: list[int]  # that may move
    partners: dict[int, list[Element]]  # the other row's values that each is compared with
    others: list[Rule]  # what else a move may break, but for an order
    against: Expr  # a row meets the rules, and clashes with no settled row
    among: Expr  # it meets its own rules on the block, of the settled rows alone
    exact: bool  # a row that meets `against` breaks no other row's rule


class _Present(Algebra):
    def _absent(self, expr: Expr) -> Expr:
        return ZERO


def movers(restated: Restated, rule: Rule) -> set[int]:
    """The numbers of a row that are free to change once all else is drawn."""
    if not rule.scope or not any(isinstance(n, Element) and free_indices(n) for n in walk(rule.test)):
        return set()
    fixed = [*restated.counts.values(), *(end for graph in restated.format.graphs for end in graph.ends)]
    fixed += [e for loop in restated.loops.values() for u in loop.updates for e in (u.value, u.item) if e]
    own = {node.field for node in walk(rule.test) if isinstance(node, Ref)} - set(restated.tags.values())
    return {
        field
        for field in own.difference(*map(fields_in, fixed))
        if restated.fields[field].scope == rule.scope
        and restated.kinds.get(field) in ("value", "decimal", "word")
    }


def add_consequences(solver: Solver, rule: Rule) -> None:
    """`any` needs a case, and a body that the limits rule out leaves `all` none."""
    guard, rest = guarded(rule.test)
    if isinstance(rest, Op) and rest.name in ("all", "any"):
        some = op("<=", *span_of(rest.args[0])[:2])
        never = [] in _Present(solver.format, solver.restated.counts).clauses(rest.args[1])
        need = (ZERO if never else some) if rest.name == "any" else op("not", some) if never else ONE
        solver.add(rule.scope, op("or", guard, need), rule.origin)


def relations(restated: Restated, rules: list[Rule]) -> list[RowRelation]:
    """A block comes after those that its rules look at."""
    found = [
        _relation(restated, [r for r in rules if r.scope == s]) for s in sorted({r.scope for r in rules})
    ]

    def waits(one: RowRelation) -> int:
        used = frozenset[int]().union(*(fields_in(rule.test) for rule in one.rules))
        return sum(not used.isdisjoint(other.fields) for other in found)

    return sorted(found, key=waits)


def _relation(restated: Restated, rules: list[Rule]) -> RowRelation:
    fmt, scope = restated.format, rules[0].scope
    fields = set[int]().union(*(movers(restated, rule) for rule in rules))
    mark = len(fmt.fields)
    fmt = replace(fmt, fields=(*fmt.fields, replace(fmt.fields[min(fields)], id=mark)))
    partners: dict[int, list[Element]] = {}
    for node in (node for rule in rules for node in walk(rule.test)):
        sides = node.args if isinstance(node, Op) and node.name in ("-", *COMPARISONS) else ()
        for one, other in permutations(sides, 2):
            own = [n.field for n in walk(one) if isinstance(n, Ref) and n.field in fields]
            theirs = [n for n in walk(other) if isinstance(n, Element) and len(free_indices(n)) == 1]
            if len(own) == len(theirs) == 1 and theirs[0].field in restated.kinds:
                partners.setdefault(own[0], []).append(theirs[0])
    against, among, exact = list[Expr](), list[Expr](), True
    for rule in rules:
        looks = any(isinstance(n, Element | Aggregate) and fields_in(n) & fields for n in walk(rule.test))
        both = _both_ways(fmt, rule, restated.counts[scope]) if looks else None
        against += both or [rule.test]
        among += both[:1] if both else []
        exact &= not looks or (both is not None and len(list(quantifiers(rule.test))) == 1)
    order = [own.id for own in restated.integers() if own.id in fields]
    return RowRelation(
        scope, fmt, rules, order, partners, _others(restated, fields), all_of(against), all_of(among), exact
    )


def _both_ways(fmt: Format, rule: Rule, count: Expr) -> list[Expr] | None:
    """A rule on two rows of one block: with this row as the first of them, and as the second."""
    (guard, rest), scope, mark = guarded(rule.test), rule.scope, len(fmt.fields) - 1
    if not isinstance(rest, Op) or rest.name != "all" or scope not in (shifts := blocks_run(fmt, *rest.args)):
        return None
    (index, body), other = rest.args, Op("index", (Const("?"), ZERO, op("-", count, 1), Const(1 << 40)))
    here = op("-", Position(scope), shifts[scope])

    def swapped(node: Expr) -> Expr | None:
        if isinstance(node, Ref) and fmt.fields[node.field].scope == scope:
            return Element(node.field, other)
        return node if isinstance(node, Aggregate) else {index: here, Position(scope): other}.get(node)

    low, high, _ = span_of(index)
    backward = rewrite(any_of((guard, op("<", index, low), op(">", index, high), body)), swapped)
    forward = op("or", op("not", Element(mark, op("+", index, shifts[scope]))), body)
    return [
        op("or", guard, Op("all", (index, forward))),
        Op("all", (other, op("or", op("not", Element(mark, other)), backward))),
    ]


def _of_each(rule: Rule, fields: set[int]) -> list[Rule]:
    """`min(x) > k` as `x > k`, which blames only the rows that break it."""
    test = rule.test
    if not isinstance(test, Op) or test.name not in ("<", "<=", ">", ">="):
        return []
    for side, name in zip(test.args, ("max", "min")[:: 1 if "<" in test.name else -1], strict=True):
        if isinstance(side, Aggregate) and side.name == name and fields_in(side) & fields:
            return [
                Rule(part.scope, substitute(test, {side: part.args[0]}), rule.origin) for part in side.parts
            ]
    return []


def _others(restated: Restated, fields: set[int]) -> list[Rule]:
    rules = [replace(rule, test=test) for rule in restated.rules for test in conjuncts(rule.test)]
    for own in restated.integers():
        rules += [Rule(own.scope, test, restated.origin(own.id)) for _, test in rule_tests(own.id, own.rule)]
    found = []
    for rule in (rule for rule in rules if fields_in(rule.test) & fields and not any(quantifiers(rule.test))):
        test = rule.test
        if each := _of_each(rule, fields):
            found += each
        elif not (isinstance(test, Aggregate) and test.rule and test.rule.direction):
            found.append(rule)
        elif test.rule.apart:
            found.append(replace(rule, test=Aggregate.of(Distinct(), test.within, test.parts)))
    return found
