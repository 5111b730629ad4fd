"""A format's rules as one list of checks, sorted into those that can be made while reading and the rest."""

from __future__ import annotations

from _thread import allocate_lock
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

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
    quantifiers,
    walk,
)
from setterkit.model.format import Condition, Entry, Format, Repeat, Until
from setterkit.model.intervals import interval
from setterkit.model.kind import Kind
from setterkit.model.scalar import Evaluator, compile_expr, counter_exprs

PROBLEM = -1  # the owner of the problem's own checks; any other owner is a subtask's number
MOST_BREACHES = 3  # that are reported of one check on whole columns


@dataclass(frozen=True)
class Check:
    """`test` holds in each row of `scope`. It comes from `condition`, or else from the rule of `field`."""

    owner: int
    code: str
    scope: int
    test: Expr
    evaluate: Evaluator
    field: int
    condition: Condition | None = None

    @property
    def is_premise(self) -> bool:
        return self.condition is not None and self.condition.is_premise


@dataclass
class CheckPlan:
    format: Format
    subtasks: Sequence[Format]
    inline: list[list[Check]]  # for each field: what can be checked as soon as it is read
    narrower: list[list[tuple[int, Kind]]]  # for each field: the subtasks that have another rule for it
    later: list[Check] = field(default_factory=list)  # these need whole columns
    counts: dict[Expr, Evaluator] = field(default_factory=dict)
    kept: set[int] = field(default_factory=set)  # the fields that must be remembered
    edge_ends: set[int] = field(default_factory=set)  # those of them that only a graph needs, as they are
    sized: set[int] = field(default_factory=set)  # the scopes whose sizes must be remembered
    counts_need_columns: bool = False
    longest: list[int] = field(default_factory=list)  # for each field: bytes past which a token is hopeless
    may_be_empty: set[int] = field(default_factory=set)


_plans: dict[tuple[int, ...], CheckPlan] = {}
_lock = allocate_lock()  # importing `threading` would cost a millisecond


def plan_for(fmt: Format, subtasks: Sequence[Format] = ()) -> CheckPlan:
    # A plan holds its formats, so their ids stay theirs; hashing a format would cost more than a small test.
    key = (id(fmt), *map(id, subtasks))
    with _lock:
        if key not in _plans:
            if len(_plans) >= 256:
                del _plans[next(iter(_plans))]
            _plans[key] = _make_plan(fmt, subtasks)
        return _plans[key]


def is_local(fmt: Format, expr: Expr) -> bool:
    """Whether the values of the current row are enough."""
    columns = any(isinstance(node, (Aggregate, Element)) for node in walk(expr)) or any(quantifiers(expr))
    return not columns and all(fmt.fields[used].role != "counter" for used in fields_in(expr))


def is_fixed_range(fmt: Format, check: Check, scopes: Collection[int]) -> bool:
    """A value's own range or length, the same in all rows of these scopes, so that the extremes decide it."""
    others = (node for node in walk(check.test) if node != Ref(check.field))
    return check.code in ("range", "length") and all(
        scopes_of(fmt, node).isdisjoint(scopes) for node in others
    )


def scopes_of(fmt: Format, node: Expr) -> set[int]:
    """The scopes whose rows this one node of an expression looks at."""
    if isinstance(node, (Ref, Element)):
        return {fmt.fields[node.field].scope}
    if isinstance(node, Aggregate):
        return {part.scope for part in node.parts}
    return {node.scope} if isinstance(node, Position) else set()


def rule_tests(number: int, rule: Kind) -> Iterator[tuple[str, Expr]]:
    """The parts of a rule that are expressions, with their fault codes. `Kind.misfit` has the others."""
    value = Ref(number)
    if not rule.words or (rule.low, rule.high) != tuple(
        Const(pick(map(len, rule.words))) for pick in (min, max)
    ):
        yield "range" if rule.numeric else "length", _within(rule.low, rule.measure(value), rule.high)
    if rule.multiple_of is not None:
        yield "multiple", Op("==", (Op("%", (value, rule.multiple_of)), Const(0)))
    for excluded in rule.excluded:
        yield "excluded", Op("!=", (value, excluded))


def _within(low: Expr, value: Expr, high: Expr) -> Expr:
    return (
        Op("==", (value, low))
        if low == high
        else Op("and", (Op("<=", (low, value)), Op("<=", (value, high))))
    )


def _make_plan(fmt: Format, subtasks: Sequence[Format]) -> CheckPlan:
    plan = CheckPlan(fmt, tuple(subtasks), [[] for _ in fmt.fields], [[] for _ in fmt.fields])
    _add_checks(plan)
    _add_blocks(plan)
    _add_edge_ends(plan)
    _add_sized(plan)
    _add_token_facts(plan)
    return plan


def _add_checks(plan: CheckPlan) -> None:
    fmt = plan.format
    seen: set[tuple[int, Expr]] = set()
    for owner, own in enumerate((fmt, *plan.subtasks), PROBLEM):
        # Where a rule has no value, only that is reported, so it is found first.
        for check in sorted(_checks(fmt, own, owner), key=lambda check: not check.is_premise):
            if owner == PROBLEM:
                seen.add((check.scope, check.test))
            elif (check.scope, check.test) in seen:
                continue
            used = fields_in(check.test)
            if is_local(fmt, check.test) and check.field >= max(used, default=0):
                plan.inline[check.field].append(check)
            else:
                plan.later.append(check)
                plan.kept |= used | ({check.field} if check.field >= 0 else set())
                plan.kept |= {f.id for f in fmt.fields if f.scope == check.scope and f.role == "key"}
        for mine, whole in zip(own.fields, fmt.fields):  # noqa: B905
            if mine.rule != whole.rule:
                plan.narrower[mine.id].append((owner, mine.rule))


def _add_blocks(plan: CheckPlan) -> None:
    fmt = plan.format
    for block in fmt.blocks().values():
        if isinstance(block, Entry):
            continue
        counts = (block.count.fewest, block.count.most) if isinstance(block.count, Until) else (block.count,)
        for count in (*counts, block.start):
            plan.counts[count] = compile_expr(fmt, count)
            if not is_local(fmt, count):
                plan.counts_need_columns = True
                plan.kept |= fields_in(count)
        if isinstance(block, Repeat):
            plan.kept.update(*(fields_in(start) | {counter} for counter, start in block.counters))
            plan.kept.update(*map(fields_in, counter_exprs(block)))


def _add_edge_ends(plan: CheckPlan) -> None:
    """Comes after all else that keeps a column: `edge_ends` are those that only a graph needs."""
    for graph in plan.format.graphs:
        plan.edge_ends.update(end.field for end in graph.ends if isinstance(end, Ref))
        rest = (graph.low, graph.high, *(end for end in graph.ends if not isinstance(end, Ref)))
        plan.kept.update(*map(fields_in, rest))
    plan.edge_ends -= plan.kept
    plan.kept |= plan.edge_ends


def _add_sized(plan: CheckPlan) -> None:
    fmt = plan.format
    scopes = {fmt.fields[kept].scope for kept in plan.kept} | {check.scope for check in plan.later}
    exprs = [*plan.counts, *(check.test for check in plan.later)]
    exprs += [expr for graph in fmt.graphs for expr in (*graph.ends, graph.low, graph.high)]
    for repeat in fmt.counting():
        scopes.update(update.scope for update in repeat.updates)
        exprs += counter_exprs(repeat)
    scopes.update(
        part.scope for e in exprs for node in walk(e) if isinstance(node, Aggregate) for part in node.parts
    )
    plan.sized = {inner for scope in scopes for inner in fmt.path(scope)[1:]}


def _checks(fmt: Format, own: Format, owner: int) -> Iterator[Check]:
    for known in own.fields:
        for code, test in rule_tests(known.id, known.rule) if known.role == "value" else ():
            yield Check(owner, code, known.scope, test, compile_expr(fmt, test), known.id)
    for condition in own.conditions:
        tokens = [f.id for f in fmt.fields if f.scope == condition.scope and f.is_token]
        for test in conjuncts(condition.test):
            # It hangs on the first value of its own scope by which all that it uses has been read.
            last = max(fields_in(test), default=0)
            after = next((token for token in tokens if token >= last), tokens[-1] if tokens else -1)
            yield Check(
                owner, condition.kind, condition.scope, test, compile_expr(fmt, test), after, condition
            )


def _add_token_facts(plan: CheckPlan) -> None:
    for known in plan.format.fields:
        rule = known.rule
        longest = 0
        if not rule.numeric:
            most = interval(plan.format, rule.high)[1]
            longest = 1 << 30 if most is None else min(4 * int(most), 1 << 30)
            if rule.textual and (interval(plan.format, rule.low)[0] or 0) <= 0:
                plan.may_be_empty.add(known.id)
        plan.longest.append(longest + (1 << 20))
