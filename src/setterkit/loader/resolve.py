"""A syntax tree becomes an expression over fields and scopes, and each operand's type is checked."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from itertools import product

from setterkit.base.errors import did_you_mean
from setterkit.constraints.table import COLUMN_RULES
from setterkit.kinds.table import KINDS
from setterkit.loader.defined import divisible
from setterkit.loader.draft import Draft
from setterkit.loader.empty_rules import refuse_empty
from setterkit.loader.functions import of_column, of_matrix, of_string
from setterkit.loader.operands import Operands
from setterkit.loader.parse import Call, ExprError, Name, Syntax, fold, indices_in, is_index, names_in
from setterkit.loader.quantifiers import index_of, quantified, refuse_costly
from setterkit.loader.typed import OutOfReach, TooCostly, Typed, attempts, typed
from setterkit.model.expr import (
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Position,
    Ref,
    fields_in,
    free_indices,
    walk,
)
from setterkit.model.format import Given
from setterkit.model.kind import UNBOUNDED, Sort
from setterkit.model.rewrite import ONE, rewrite, substitute
from setterkit.model.scalar import BITWISE, COMPARISONS, MAX_BITS

MAX_STEPS = 20_000

_OF_COLUMNS = (
    "sum",
    "min",
    "max",
    "len",
    "first",
    "last",
    "count",
    "count_distinct",
    "total_length",
    *COLUMN_RULES,
)
_ARITY = {"abs": 1, "prime": 1, "popcount": 1, "neg": 1, "not": 1}
FUNCTIONS = (*_OF_COLUMNS, "abs", "gcd", "prime", "popcount", "concat", "all", "any")


def resolve_number(
    draft: Draft, tree: Syntax, scope: int, *, whole: bool = False, reading: bool = True
) -> Expr:
    """A bound, a count or a counter's value. While `reading`, columns still being read cannot be used."""
    resolver = Resolver(draft, scope, scope, reading, [0])
    value = resolver.number(tree)
    expr = value.expr
    if whole and value.kind == "decimal":
        expr = rewrite(expr, _exact_quotient)
        if any(map(partial(_is_fraction, draft), walk(expr))):
            raise ExprError("this must be an integer", "use // to divide")
    refuse_empty(draft, expr)
    refuse_costly(draft, expr, scope)
    return expr


def _is_fraction(draft: Draft, node: Expr) -> bool:
    if isinstance(node, Ref | Element):
        return draft.fields[node.field].rule.fractional
    return isinstance(node, Const) and isinstance(node.value, Fraction)


def _exact_quotient(expr: Expr) -> Expr | None:
    """`n*(n-1)/2` as `n*(n-1)//2`. A polynomial's remainder depends only on those of its values."""
    if not isinstance(expr, Op) or expr.name != "*" or not isinstance(share := expr.args[1], Const):
        return None
    top, divisor = expr.args[0], Fraction(share.value).denominator
    values = list({node for node in walk(top) if isinstance(node, Ref | Position)})
    ring = all(
        node.name in ("+", "-", "*", "neg") or (node.name == "^" and isinstance(node.args[1], Const))
        for node in walk(top)
        if isinstance(node, Op)
    )
    if share.value != Fraction(1, divisor) or not ring or divisor ** len(values) > 1000:
        return None
    cases = product(map(Const, range(divisor)), repeat=len(values))
    exact = all(
        substitute(Op("%", (top, Const(divisor))), dict(zip(values, case, strict=True))) == Const(0)
        for case in cases
    )
    return Op("//", (top, Const(divisor))) if exact else None


def resolve_item(draft: Draft, tree: Syntax, scope: int, bag: int) -> Expr:
    item = Resolver(draft, scope, scope, True, [0]).item(tree, bag)
    if fields_in(item) & draft.sets.keys():
        raise ExprError("what goes into a set, or out of it, cannot depend on a set", "use a counter")
    return item


def resolve_condition(draft: Draft, tree: Syntax, scope: int) -> list[tuple[int, Expr]]:
    """The scopes in whose rows the condition must hold, and the test for each."""
    outer = Resolver(draft, scope, scope, False, [0])
    inner = [s for s in outer.scopes_near(tree) if scope in draft.path(s)]
    tests = attempts([scope, *inner], lambda s: replace(outer, scope=s).resolve(tree))
    tests = {s: test for s, test in tests.items() if not any(above in tests for above in draft.path(s)[:-1])}
    tests = {s: test for s, test in tests.items() if outer.reads(test.expr, s)} or tests
    if any(test.kind != "condition" for test in tests.values()):
        raise ExprError("this is a value, not a condition", "compare it with something")
    for home, test in tests.items():
        if isinstance(test.expr, Const):
            raise ExprError(f"this condition is {'always' if test.expr.value else 'never'} true")
        refuse_empty(draft, test.expr)
        refuse_costly(draft, test.expr, home)
    return [(s, test.expr) for s, test in tests.items()]


def _no_index(name: str) -> ExprError:
    return ExprError(
        f"`{name}` cannot use the index of a `for` around it",
        "give it a `for` of its own: any(a[j] == b[i] for j=1..n)",
    )


def _none(test: Expr) -> Expr:
    """`not any(...)` as `all(not ...)`, which is explained and built."""
    if isinstance(test, Op) and test.name == "any":
        return Op("all", (test.args[0], _none(test.args[1])))
    return fold("not", test)


class Resolver(Operands):
    def resolve(self, tree: Syntax) -> Typed:
        self.steps[0] += 1
        if self.steps[0] > MAX_STEPS:
            raise TooCostly("this expression is too involved", "split it")
        if isinstance(tree, Const):
            kind: Sort = (
                "text"
                if isinstance(tree.value, str)
                else "integer"
                if isinstance(tree.value, int)
                else "decimal"
            )
            return Typed(tree, kind)
        if (given := self.from_input(tree)) is not None:
            return given
        if isinstance(tree, Name):
            return self.name(tree.name)
        name, args = tree.name, tree.args
        if name == "[]":
            return self.element(*args)
        if is_index(tree):
            return index_of(self, tree)
        if name in ("all", "any") or getattr(args[0], "name", "") == "for":
            return quantified(self, name, args[0])
        if indices_in(tree) and (name == "in" or name in COLUMN_RULES):
            raise _no_index(name)
        if name == "len" and len(args) == 1 and (bag := self.set_named(args[0])):
            return Typed(bag, "integer")
        if name == "in":
            if len(args) != 2 or not (bag := self.set_named(args[1])):
                return self.in_column(args)
            return Typed(Op("in", (self.item(args[0], bag.field), bag)), "condition")
        if name in COMPARISONS:
            return self.compare(name, *map(self.resolve, args))
        if name == "count" and args[:1] == args[1:] and isinstance(own := args[0], Name):
            raise ExprError(
                f"this compares each {own.name} with itself, so it counts them all",
                f"to count the letter, write count({own.name}, '{own.name}'); "
                f"for the number of values, write len({own.name})",
            )
        if name in _OF_COLUMNS and not (name in ("min", "max") and len(args) > 1):
            found = of_matrix(self, name, args) or of_string(self, name, args) or of_column(self, name, args)
            if isinstance(found.expr, Aggregate) and free_indices(found.expr):
                raise _no_index(name)
            return found
        if name == "concat":
            raise ExprError("concat(...) is a column", "use it inside a function such as distinct or sum")
        if name.isidentifier() and name not in (*FUNCTIONS, "neg", "and", "or", "not", "xor"):
            hint = did_you_mean(name, FUNCTIONS) or f"the functions are: {' '.join(FUNCTIONS)}"
            raise ExprError(
                f"unknown function '{name}'", "write a product with '*'" if self.draft.named(name) else hint
            )
        if name == "xor" and len(args) == 1:
            raise ExprError("xor stands between two values", "write a xor b")
        if (len(args) == 1) != (name in _ARITY):
            raise ExprError(f"{name} takes {'one argument' if name in _ARITY else 'two arguments or more'}")
        if name in ("and", "or", "not"):
            tests = [self.resolve(arg) for arg in args]
            if any(test.kind != "condition" for test in tests):
                raise ExprError(f"'{name}' joins conditions, not values", "compare each value with something")
            if name == "not" and isinstance(some := tests[0].expr, Op) and some.name == "any":
                return Typed(_none(some), "condition")
            return Typed(fold(name, *(test.expr for test in tests)), "condition")
        return self.arithmetic(name, [self.number(arg) for arg in args])

    def in_column(self, args: tuple[Syntax, ...]) -> Typed:
        listed = isinstance(args[-1], Name) or (isinstance(args[-1], Call) and args[-1].name == "concat")
        if len(args) != 2 or not listed:
            hint = "a set is `state: {bag: set}` on a repeat; for a few values write x == 1 or x == 2"
            raise ExprError("`in` needs the name of a set or of a column after it", hint)
        item = self.resolve(args[0])
        around = self.draft.path(self.written)
        if isinstance(args[1], Name) and any(own.scope in around for own in self.draft.named(args[1].name)):
            raise ExprError(
                f"`in` needs the name of a set or of a column, but '{args[1].name}' is one value here",
                "for a character of a string, write count(s, 'x') > 0",
            )
        source = of_column(self, "count_distinct", args[1:]).expr
        assert isinstance(source, Aggregate)
        # An entry's values make a column only over the rounds of its repeat.
        scopes, within = self.draft.scopes, source.within
        if any(
            scopes[at].kind == "entry" and scopes[at].parent == within
            for part in source.parts
            for at in self.draft.path(part.scope)
        ):
            if within in around:
                hint = "for the values of earlier rounds use a set, `state: {bag: set}`"
                raise ExprError("on a repeat, `in` sees only one round of a column", hint)
            source = replace(source, within=scopes[within].parent)
        values = [item.expr, *(part.args[0] for part in source.parts)]
        sorts = {item.kind, *(own.sort for value in values if (own := self.rule_of(value)))}
        if sorts not in ({"integer"}, {"text"}, {"long integer"}) or not all(map(self.rule_of, values[1:])):
            raise ExprError("the two sides of `in` must both be integers, or both strings")
        return Typed(Op("in", (item.expr, source)), "condition")

    def number(self, tree: Syntax) -> Typed:
        return self.as_number(self.resolve(tree))

    def arithmetic(self, name: str, values: list[Typed]) -> Typed:
        exact = all(value.kind != "decimal" for value in values)
        exprs = [value.expr for value in values]
        if name in ("gcd", "prime", *BITWISE) and not exact:
            raise ExprError(f"{name} needs integers")
        if name == "popcount" and (self.draft.intervals.of(exprs[0])[0] or 0) < 0:
            raise ExprError(
                "popcount needs a value that is never negative", "for 32 bits: popcount(x % 2^32)"
            )
        expr = fold(name, *exprs) if len(exprs) == 1 else reduce(lambda a, b: fold(name, a, b), exprs)
        if name == "prime":
            if (self.draft.intervals.of(exprs[0])[1] or 0) > 10**24:
                raise ExprError("prime works up to 1e24")
            return Typed(expr, "condition")
        if isinstance(expr, Const):
            return self.resolve(expr)
        if name == "^":
            if values[1].kind == "decimal" or not (exact or isinstance(exprs[1], Const)):
                raise ExprError(
                    "a power's exponent must be an integer, and a constant if the base is a decimal"
                )
            least = self.draft.intervals.of(exprs[1])[0]
            small = isinstance(exprs[1], Const) and isinstance(exprs[1].value, int) and exprs[1].value <= 4
            if least is None or least < 0:
                raise ExprError("this power's exponent may be negative", "write max(0, ...) around it")
            if self.draft.intervals.of(expr)[1] is None and not small:
                raise ExprError(
                    f"this power may be too large: the limit is 2^{MAX_BITS}",
                    "write min(60, ...) around the exponent",
                )
        return Typed(expr, "integer" if name == "//" or (exact and name != "/") else "decimal")

    def index(self, tree: Syntax) -> Typed:
        if (at := self.number(tree)).kind == "decimal":
            raise ExprError("an index must be an integer")
        return at

    def cell(self, name: Syntax, row: Syntax, index: Typed) -> Typed | None:
        """`d[i][j]` of numbers. A grid's is a character of `row[i]`."""
        draft, path = self.draft, self.draft.path(self.scope)
        for field in reversed(draft.named(name.name)) if isinstance(name, Name) else ():
            inner = draft.scopes[field.scope]
            outer = draft.scopes[max(inner.parent, 0)]
            if field.rule.textual or outer.kind != "repeat" or inner.kind == "entry":
                continue
            if outer.parent not in path:
                raise OutOfReach(f"'{field.name}' belongs to another block, so it has no single value here")
            down = fold("-", self.index(row).expr, draft.starts[outer.id])
            across = fold("-", index.expr, draft.starts[inner.id])
            own_row = down == Position(outer.id)
            if own_row and across == Position(inner.id):
                return typed(Ref(field.id), field)
            if self.reading and (inner.id if own_row else outer.id) in path:
                raise ExprError(f"'{field.name}' is still being read here", "state this in `require`")
            if not own_row and draft.snapshot().home(draft.starts[inner.id]) >= outer.id:
                raise ExprError(
                    f"the rows of '{field.name}' start at different indices", "start them all at 1"
                )
            return typed(Element(field.id, across, None if own_row else down), field)
        return None

    def element(self, base: Syntax, index: Syntax) -> Typed:
        draft, path = self.draft, self.draft.path(self.scope)
        at = self.index(index)
        for field in reversed(draft.named(base.name)) if isinstance(base, Name) else ():
            block = draft.scopes[field.scope]
            own_string = field.rule.textual and field.scope in draft.path(self.written)
            if block.parent in path and block.kind != "entry" and not own_string:
                position = fold("-", at.expr, draft.starts[block.id])
                if position == Position(block.id):
                    return typed(Ref(field.id), field)
                if block.id in path and self.reading:
                    raise ExprError(f"'{field.name}' is still being read here", "state this in `require`")
                return typed(Element(field.id, position), field)
        if (
            isinstance(base, Call)
            and base.name == "[]"
            and (cell := self.cell(base.args[0], base.args[1], at))
        ):
            return cell
        text = self.resolve(base)
        if text.kind != "text":
            raise ExprError("only an array, a value of a repeat or a string takes an index")
        return Typed(fold("char", text.expr, fold("-", at.expr, Const(1))), "text")

    def from_input(self, tree: Syntax) -> Typed | None:
        """In an output, a part that uses only the input's names becomes a given field."""
        draft, inputs, names = self.draft, self.draft.inputs, names_in(tree)
        if inputs is None or not names or any(draft.named(n) or draft.indexed(n) for n in names):
            return None
        if not all(inputs.named(name) for name in names):
            return None
        if indices_in(tree):
            if isinstance(tree, Call) and tree.name == "[]":
                raise ExprError(
                    "in a rule on the output, `for` cannot index the input's values", "use a checker"
                )
            return None
        scope = max(s for s in draft.path(self.scope) if s in draft.twins)
        value = Resolver(inputs, draft.twins[scope], draft.twins[scope], False, self.steps).resolve(tree)
        label = f"{names[0]} (of the input)" if isinstance(tree, Name) else "(a value of the input)"
        # A division by zero must be the output's own, to break one of its conditions.
        defined = divisible(inputs, draft.twins[scope], value.expr)
        if defined == ONE or value.expr in inputs.counts.values():  # no valid input has such a count
            return self.given(inputs, scope, value, label)
        if isinstance(tree, Call) and tree.name not in (*_OF_COLUMNS, "[]"):
            return None
        if value.kind in ("text", "long integer"):
            raise ExprError("the index of this string may divide by zero", "write max(1, ...) as the divisor")
        divisor = self.given(inputs, scope, Typed(defined, "condition"), "(a divisor in the input)")
        whole = fold("*", self.given(inputs, scope, value, label).expr, fold("//", ONE, divisor.expr))
        return Typed(whole, value.kind)

    def given(self, inputs: Draft, scope: int, value: Typed, label: str) -> Typed:
        draft = self.draft
        for known in draft.given:
            if known.value == value.expr and draft.fields[known.field].scope == scope:
                return Typed(Ref(known.field), value.kind)
        low, high = inputs.intervals.of(value.expr)
        kind = next(
            kind for kind in KINDS if kind.usual and kind.sort == value.kind.replace("condition", "integer")
        )
        rule = kind(Const(-UNBOUNDED if low is None else low), Const(UNBOUNDED if high is None else high))
        if not rule.numeric:
            rule = kind(Const(int(rule.numeral)), signed=rule.numeral)
        field = draft.add_field(label, scope, rule, "given", 0)
        draft.given.append(Given(field, draft.twins[scope], value.expr))
        return Typed(Ref(field), value.kind)
