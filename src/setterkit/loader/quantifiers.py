"""`all(C for i=1..n)`, and likewise `any`, `count` and `sum`."""

from __future__ import annotations

from setterkit.loader.draft import Draft
from setterkit.loader.operands import Operands
from setterkit.loader.parse import Call, ExprError, Syntax, fold
from setterkit.loader.typed import Typed
from setterkit.model.expr import QUANTIFIERS, Aggregate, Const, Element, Expr, Op, free_indices, span_of
from setterkit.model.rewrite import ONE
from setterkit.model.words import expr_text, number_text

MAX_CASES = 10**9
_MAX_INDEX = 10**18


def _most(draft: Draft, low: Expr, high: Expr) -> int:
    """How many values an index takes."""
    ends = (*draft.intervals.of(low), *draft.intervals.of(high))
    if any(end is None or max(end, -end) > _MAX_INDEX for end in ends):
        raise ExprError("the range of a `for` needs limits within 1e18", "a counter has none")
    return int(draft.intervals.of(fold("+", fold("-", high, low), ONE))[1] or 0)


def index_of(resolver: Operands, tree: Call) -> Typed:
    draft, name = resolver.draft, tree.name[:-1]
    if draft.named(name) or name in draft.declared:
        raise ExprError(f"the index '{name}' has the name of another value", "give it a name of its own")
    low, high = (resolver.as_number(resolver.resolve(end)) for end in tree.args)
    if "decimal" in (low.kind, high.kind):
        raise ExprError("the range of a `for` must be of integers", "use // to divide")
    # By the whole problem's limits, so that a rule is the same in each subtask.
    most = _most(draft.problem or draft, low.expr, high.expr)
    return Typed(Op("index", (Const(name), low.expr, high.expr, Const(most))), "integer")


def quantified(resolver: Operands, name: str, tree: Syntax) -> Typed:
    if not isinstance(tree, Call) or tree.name != "for" or name not in ("all", "any", "count", "sum"):
        hint = "write all(a[i] != b[j] for i=1..n, j=1..m)"
        raise ExprError("`for` goes with all, any, count and sum, and the first two need it", hint)
    index, body = map(resolver.resolve, tree.args)
    if body.kind != "condition" and (name, body.kind) != ("sum", "integer"):
        raise ExprError(f"{name}(... for ...) takes {'integers' if name == 'sum' else 'a condition'}")
    if index.expr not in free_indices(body.expr):
        own = expr_text(resolver.draft.snapshot(), index.expr)
        raise ExprError(f"nothing uses the index '{own}'", f"a value of that row is written a[{own}]")
    is_test = name in QUANTIFIERS
    return Typed(
        Op(name if is_test else "total", (index.expr, body.expr)), "condition" if is_test else "integer"
    )


def _cases(draft: Draft, expr: Expr, scope: int, around: int = 0) -> int:
    """How often a quantifier's body is worked out. Rounds that hold blocks are cases, and count as one."""
    if isinstance(expr, Aggregate):
        return max(_cases(draft, arg, part.scope) for part in expr.parts for arg in part.args)
    if isinstance(expr, Op) and expr.name in QUANTIFIERS:
        is_leaf = scope and all(inner.parent != scope for inner in draft.scopes)
        rows = around or (int(draft.intervals.rows(scope)[1] or 1) if is_leaf else 1)
        around = max(rows * _most(draft, *span_of(expr.args[0])[:2]), 1)
    args = expr.args if isinstance(expr, Op) else expr.indices if isinstance(expr, Element) else ()
    return max((around, *(_cases(draft, arg, scope, around) for arg in args)))


def refuse_costly(draft: Draft, expr: Expr, scope: int) -> None:
    if (cases := _cases(draft, expr, scope)) > MAX_CASES:
        raise ExprError(
            f"this rule's ranges multiply to {number_text(cases)}; the limit is {number_text(MAX_CASES)}",
            "use a function such as distinct, disjoint or `in`, or a quicker method in a `check:`",
        )
