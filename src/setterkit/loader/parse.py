"""The text of an expression becomes a syntax tree. Nothing here is ever passed to `eval`."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

from setterkit.model.expr import Const, Expr, Op
from setterkit.model.scalar import MAX_BITS, OPERATIONS, Number

MAX_TOKENS = 200
MAX_DEPTH = 20
MAX_INDICES = 5

NAME = r"[^\W\d]\w*"
_TOKEN = re.compile(
    rf"""[ ]*(?: (?P<number>[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?) | (?P<name>{NAME})
             | (?P<text>'[^']*'|"[^"]*") | (?P<sign>\*\*|//|[<>=!]=|<<|>>|&&|\|\||\.\.\.?|\S|\s) )""",
    re.VERBOSE,
)
_COMPARISONS = ("<", "<=", "==", "!=", ">", ">=")
_BITS = (("|",), ("xor",), ("&",), ("<<", ">>"))  # as in Python; `xor` may still name a value
_LEVELS = (("or",), ("and",), ("not",), _COMPARISONS, *_BITS, ("+", "-"), ("*", "/", "//", "%"))
_INSTEAD = {
    "**": "^",
    "=": "==",
    "&&": "and",
    "||": "or",
    "!": "not",
    "...": "..",
    "…": "..",
    "mod": "%",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "−": "-",
    "–": "-",
    "—": "-",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "⊕": "xor",
    "|": "abs(x) or len(s)",
}
KEYWORDS = frozenset(("and", "or", "not"))


class ExprError(ValueError):
    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Call:
    """An operator or a function. `a[i]` is the call `[]`.

    `all(C for i=1..n)` is `all` of `for` of an index and C. The index, there and in C, is `i=` of its ends.
    """

    name: str
    args: tuple[Syntax, ...]


Syntax = Const | Name | Call


def parse(text: str) -> Syntax:
    parser = _Parser(text)
    tree = parser.expression()
    parser.expect("")
    return tree


def parse_range(text: str) -> tuple[Syntax | None, Syntax | None]:
    """`low..high`, with either side left out, or one expression for both."""
    parser = _Parser(text)
    if parser.take(*_COMPARISONS, "≤", "≥") or re.match(rf"[^.<≤]+(<=?|≤) *{NAME} *[<≤]", text):
        raise ExprError(
            f"'{text}' is a comparison, not a range",
            "write 1..100, or ..100 to narrow only the upper bound; conditions go under `require`",
        )
    low = high = None if parser.peek() == ".." else parser.expression()
    if parser.take(".."):
        high = parser.expression() if parser.peek() else None
    parser.expect("")
    return low, high


def names_in(tree: Syntax) -> list[str]:
    if isinstance(tree, Call):
        return [name for arg in tree.args for name in names_in(arg)]
    return [tree.name] if isinstance(tree, Name) else []


def indices_in(tree: Syntax) -> set[Syntax]:
    """Those whose `for` lies outside the tree."""
    if not isinstance(tree, Call):
        return set()
    found = set[Syntax]().union(*map(indices_in, tree.args))
    return found - {tree.args[0]} if tree.name == "for" else found | {tree} if is_index(tree) else found


def is_index(tree: Call) -> bool:
    return tree.name.endswith("=") and tree.name not in _COMPARISONS


def constant(text: str) -> Number:
    """The value of an expression that has no names in it."""

    def value(tree: Syntax) -> Number:
        if isinstance(tree, Const) and not isinstance(tree.value, str):
            return tree.value
        if not isinstance(tree, Call) or tree.name not in ("+", "-", "*", "/", "//", "%", "^", "neg"):
            raise ExprError(f"expected a number, found '{text}'")
        folded = fold(tree.name, *(Const(value(arg)) for arg in tree.args))
        assert isinstance(folded, Const) and not isinstance(folded.value, str)
        return folded.value

    return value(parse(text))


def fold(name: str, *args: Expr) -> Expr:
    """The operation on these arguments, worked out as far as constants allow."""
    last = args[-1]
    if name in ("/", "//", "%") and last == Const(0):
        raise ExprError("division by zero")
    if name == "/":
        if not isinstance(last, Const) or isinstance(last.value, str):
            raise ExprError("'/' divides only by a constant", "use // to round down, or multiply both sides")
        return fold("*", args[0], Const(_plain(1 / Fraction(last.value))))
    values = [arg.value for arg in args if isinstance(arg, Const)]
    if len(values) == len(args):
        if name == "^" and isinstance(values[1], Fraction):
            raise ExprError("a power's exponent must be an integer")
        if name == "^" and isinstance(values[1], int) and values[1] < 0:
            return fold("/", Const(1), fold("^", args[0], Const(-values[1])))
        result = OPERATIONS[name](*values)
        if result is None and name != "^":
            raise ExprError("the index is outside the text")
        if result is None or (not isinstance(result, str) and _bits(result) > MAX_BITS):
            raise ExprError(
                f"this number is too large: the limit is 2^{MAX_BITS}", "use {digits: N} for long integers"
            )
        return Const(result if isinstance(result, str) else _plain(result))
    if name == "*" and args[0] == Const(1):
        return last
    if name in ("+", "-") and isinstance(last, Const):
        # Gathering constants makes `a[i]` come out as the current element.
        first, shift = args[0], last if name == "+" else fold("neg", last)
        if isinstance(first, Op) and first.name in ("+", "-") and isinstance(first.args[1], Const):
            shift = fold(first.name, shift, first.args[1])
            first = first.args[0]
        assert isinstance(shift, Const) and not isinstance(shift.value, str)
        if shift.value == 0:
            return first
        return Op("+" if shift.value > 0 else "-", (first, Const(max(shift.value, -shift.value))))
    return Op(name, args)


def _plain(value: Number) -> Number:
    return int(value) if value.denominator == 1 else value


def _bits(value: Number) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [
            (str(m.lastgroup), m[str(m.lastgroup)])
            for m in _TOKEN.finditer(text.strip(" \n").replace("\n", " "))
        ]
        if len(self.tokens) > MAX_TOKENS:
            raise ExprError(f"an expression may have {MAX_TOKENS} parts at most", "split it")
        self.at = 0
        self.indices = 0
        self.depth = 0

    def peek(self) -> str:
        return self.tokens[self.at][1] if self.at < len(self.tokens) else ""

    def take(self, *options: str) -> str | None:
        token = self.peek()
        if token not in options:
            return None
        self.at += 1
        return token

    def expect(self, token: str) -> None:
        if self.take(token) is None:
            raise self.unexpected(f"'{token}'" if token else "an operator or the end")

    def unexpected(self, wanted: str) -> ExprError:
        token, hint = self.peek(), None
        found = f"'{token}'" if token else "nothing"
        if len(token) == 1 and not (token.isascii() and token.isprintable()):
            found = f"{unicodedata.name(token, 'the character').lower()} (U+{ord(token):04X})"
        after_number = 0 < self.at <= len(self.tokens) and self.tokens[self.at - 1][0] == "number"
        if token in _INSTEAD:
            hint = f"write {_INSTEAD[token]}"
        elif after_number and (token[:1] in ("_", ",", "\xa0") or token[:1].isdigit()):
            hint = "write a number in one piece, with a point for decimals: 100000, 1e5, 0.5"
        elif after_number and (token == "(" or token[:1].isalpha()):
            hint = f"write a product with '*': {self.tokens[self.at - 1][1]}*{token}"
        return ExprError(f"in '{self.text}': expected {wanted}, found {found}", hint)

    def expression(self, level: int = 0) -> Syntax:
        if level == len(_LEVELS):
            return self.unary()
        if _LEVELS[level] == ("not",):
            return Call("not", (self.expression(level),)) if self.take("not") else self.expression(level + 1)
        tree = left = self.expression(level + 1)
        chained = False
        if _LEVELS[level] == _COMPARISONS and (word := self.take("in", "not")):  # `in` may still name a value
            if word == "not":
                self.expect("in")
            tree = Call("in", (left, self.expression(level + 1)))
            return tree if word == "in" else Call("not", (tree,))
        while sign := self.take(*_LEVELS[level]):
            right = self.expression(level + 1)
            if sign in ("<<", ">>"):  # a shift is a product or a quotient, which every engine can solve
                sign, right = "*" if sign == "<<" else "//", Call("^", (Const(2), right))
            tree = Call("and", (tree, Call(sign, (left, right)))) if chained else Call(sign, (tree, right))
            left, chained = right, sign in _COMPARISONS
        return tree

    def unary(self) -> Syntax:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ExprError(f"an expression may nest {MAX_DEPTH} deep at most")
        if self.take("-"):
            tree: Syntax = Call("neg", (self.unary(),))
        else:
            tree = self.atom()
            while self.take("["):
                tree = Call("[]", (tree, self.expression()))
                self.expect("]")
            if self.take("^"):
                tree = Call("^", (tree, self.unary()))
        self.depth -= 1
        return tree

    def atom(self) -> Syntax:
        if self.take("("):
            tree = self.expression()
            self.expect(")")
            return tree
        if not self.peek() or self.tokens[self.at][0] == "sign" or self.peek() in KEYWORDS:
            raise self.unexpected("a number or a name")
        kind, token = self.tokens[self.at]
        self.at += 1
        if kind == "text":
            return Const(token[1:-1])
        if kind == "number":
            return _number(token)
        if not self.take("("):
            return Name(token)
        args = [self.expression()]
        if self.take("for"):
            return self.quantified(token, args[0])
        while self.take(","):
            args.append(self.expression())
        self.expect(")")
        return Call(token, tuple(args))

    def quantified(self, function: str, body: Syntax) -> Syntax:
        """The rest of `function(body for i=1..n, j=1..i)`."""
        name, self.indices = self.peek(), self.indices + 1
        if self.indices > MAX_INDICES:
            raise ExprError(f"an expression may have {MAX_INDICES} indices at most", "split it")
        named = re.fullmatch(NAME, name) and self.take(name) and self.take("=", "in")
        low = self.expression() if named else None
        if low is None or not self.take(".."):
            raise ExprError(
                f"in '{self.text}': `for` needs an index and its range", "write for i=1..n, j=i+1..n"
            )
        index = Call(f"{name}=", (low, self.expression()))
        if self.take(",", "for"):
            body = self.quantified(function, body)
            function = "sum" if function == "count" else function
        else:
            self.expect(")")

        def bound(tree: Syntax) -> Syntax:
            if isinstance(tree, Call) and tree.name == index.name:
                raise ExprError(f"the index '{name}' runs twice", "give one of them another name")
            if isinstance(tree, Call):
                return Call(tree.name, tuple(map(bound, tree.args)))
            return index if tree == Name(name) else tree

        return Call(function, (Call("for", (index, bound(body))),))


def _number(token: str) -> Const:
    if re.match("0[0-9]", token):
        raise ExprError(
            f"'{token}' has a leading zero", "leave it out; for a string of digits use {chars, length}"
        )
    mantissa, _, exponent = token.lower().partition("e")
    if len(mantissa) > 4000 or len(exponent) > 6:
        raise ExprError(f"this number is too large: the limit is 2^{MAX_BITS}")
    value = fold("*", Const(_plain(Fraction(mantissa))), fold("^", Const(10), Const(int(exponent or 0))))
    assert isinstance(value, Const)
    return value
