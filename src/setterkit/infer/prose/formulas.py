"""A statement's formulas, however they are typed, as expressions of the problem language.

`plain` gives every spelling one form. `comparisons` then finds the chains in running text. A term that
goes on in a way that is not understood is dropped whole: half of `2 \\sqrt n` would be a wrong limit.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise, product

from setterkit.infer.prose.words import words
from setterkit.loader.parse import ExprError, constant
from setterkit.model.scalar import Number

NAME = r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9_]+)?"
FUNCTIONS = ("min", "max", "abs", "sum", "len", "gcd")
LONGEST_LINE = 5000  # characters; some patterns take quadratic time

_LATIN = str.maketrans("аеіорсухкАВЕІКМНОРСТХ", "aeiopcyxkABEIKMHOPCTX")
_BRACED = r"\{([^{}]*)\}"
_SPELLINGS = (
    (r"</?(?:var|i|b|em|code|span)>|\$|`|\\[()\[\]]|(?<!\d)\*\*|\*\*(?!\d)|[\u200b\u2061-\u2063]", ""),
    (
        r"\\(?:left|right|[bB]igg?[lr]?|displaystyle|noindent|limits|mathit|mathrm|mathbf|operatorname)(?![a-z])",
        "",
    ),
    (rf"\\(?:text[a-z]*|mathtt|emph|mbox){_BRACED}", r"\1"),
    (r"(?<!\w)\*([A-Za-z]\w{0,3})\*(?!\w)", r"\1"),
    (r"<sup>(.*?)</sup>", r"^{\1}"),
    (r"<sub>(.*?)</sub>", r"_{\1}"),
    (r"\\[,;:! ]|\\q?quad|~|&nbsp;|\s", " "),
    (r"\\le(?:q|qslant|qq)?(?![a-z])|[≤⩽≦]|&le;|&lt;=|< =", "<="),
    (r"\\ge(?:q|qslant|qq)?(?![a-z])|[≥⩾≧]|&ge;|&gt;=|> =", ">="),
    (r"\\neq?(?![a-z])|\\not ?=|≠|<>", "!="),
    (r"\\ell(?![a-z])", "l"),
    (r"\\lt(?![a-z])|&lt;", "<"),
    (r"\\gt(?![a-z])|&gt;", ">"),
    (r" *(?:\\cdot(?!s)|\\times|[·⋅∙×∗۰]|(?<=\d) ?[xх•](?= ?10)) *", "*"),
    (r"\\[lc]?dots[bc]?|[…⋯]|\. \. \.", "..."),
    (r"\\[lr]?vert|\\mid|∣", "|"),
    (r"\\(min|max|gcd|[_{}*|])", r"\1"),
    (r"[−‑]|–(?! [^\W\d]{2})", "-"),
    (r"\*\*", "^"),
    (r"(?<=\d) *\* *(?=\d)", "*"),
    (r"\{,\}", ","),
    (
        r"(?:\\sum|[∑Σ])(?:_\{[^{}]*\}|_\w)?(?:\^\{[^{}]*\}|\^\w)? *(\|\w+\||\w+)(?! *[-+*^\w]\S? )",
        r"sum(\1)",
    ),
    (r" ?\^ ?\{ *(-?\w+) *\}", r"^\1"),
    (rf"\^{_BRACED}", r"^(\1)"),
    (r"(?<=[A-Za-z])(?:_\{|\[) *(\w+)(?:(?:, ?|\]\[| )(\w+))? *[\]}]", r"_\1\2"),
    (r"(?<=[A-Za-z])_\{([^{}]*)\}", lambda m: "_" + re.sub(r"\W+", "_", m[1])),
    (r"(?<=[A-Za-z]i), ?j\b(?= *[<>(])|(?<=_i),j\b", "j"),
    (rf"\\[dt]?frac ?{_BRACED} ?{_BRACED}", r"(\1)/(\2)"),
    # Groups of digits, unless the second starts a chain of its own: `n <= 5,100 <= m`.
    (r"(?<![\w.^])\d{1,3}(?:[ ,']000|[ ,']\d{3}(?! *<))+(?!\d)", lambda m: re.sub(r"\D", "", m[0])),
    (r"(?<![\w=<>])(?<![=<>] )0,(?=\d)", "0."),
    (r"(?<=[<=>]) *\b([^\W\d])\b(?= *[<>,)])|\b([^\W\d])(?=_\w| *[<>]=)", lambda m: m[0].translate(_LATIN)),
    # Names typed in Cyrillic: a capital amid a sentence, or a letter in a list of names.
    (
        r"(?:(?<=[\w,] )|(?<=\())[АВЕКМНОРСТХ](?=\d?\b)|\b[асх](?=, ?[A-Za-z]\b)",
        lambda m: m[0].translate(_LATIN),
    ),
    (r"\\in(?![a-z])", "∈"),
    (rf"({NAME}) *∈ *\[([^][,;]+)[,;]([^][,;]+)\]", r"\2 <= \1 <= \3"),
    (rf"({NAME}) *∈ *\{{ *(-?\d+), *(?:\d+, *)?\.\.\., *(\w+) *\}}", r"\2 <= \1 <= \3"),
    (rf"({NAME}) *∈ *\{{( *-?\d{{1,9}}(?: *, *-?\d{{1,9}})* *)\}}", lambda m: _as_range(m[1], m[2]) or m[0]),
    (r" +", " "),
)
_TOKEN = re.compile(rf" ?(\d+(?:\.\d+)?(?:[eE]-?\d+)?|{NAME}(?![^\W\d])|[<>!]=|\.\.\.|\\?[^\W\d]+|\S)")
_SIGNS = ("<=", "<", ">=", ">", "!=")
# What stands beside a chain whose first or last term is longer than what was read of it.
_GOES_BACK = re.compile(r"(?:[*/^+!\\_⌊⌈√%]|\\[a-z]+) ?$|(?<![=<>\w^*])(?<![=<>] )\d+[, ]$")
_GOES_ON = re.compile(r" ?(?:[*/^+!\\_%√⌊⌈{]|-[ (]*[\\\d√⌊⌈])|[(\[]|[, ]\d+(?!\d| ?[<>-])")
_FLAT_POWER = re.compile(
    r"(?<![\w.^])(?:(10)([2-9]|1\d|[1-9]\d?0{1,5})|(2)(1[56]|20|3[0-2]|6[0-4]))(?![\w.^])|(?<![\w.^])10-(\d\d?)$"
)
_SCALES = {"thousand": 3, "million": 6, "billion": 9}


@dataclass(frozen=True)
class Comparison:
    """`left <= right`, `left < right` or `left != right`, in a chain that spans `start` to `end`."""

    left: str
    sign: str
    right: str
    start: int
    end: int


@dataclass(frozen=True)
class StatedBound:
    name: str  # without its index: `a` for `a_i`
    side: str  # 'low' or 'high'
    value: Number
    strict: bool
    function: str  # 'abs' for `|x|`, which of a string is its length; 'sum'; or ''
    line: int
    quote: str


def stated_bounds(text: str) -> list[StatedBound]:
    """Each comparison of one name with a constant, in a statement in text, Markdown or LaTeX."""
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        line = plain(re.sub(r"^\s*- ", "", line[:LONGEST_LINE]))
        for each in comparisons(line):
            for side, term, other in ("high", each.left, each.right), ("low", each.right, each.left):
                named = re.fullmatch(rf"(?:(abs|sum)\()?({NAME})\)?", term)
                if named and each.sign != "!=" and (value := value_of(other)) is not None:
                    name = re.sub(r"_[ijk]+$", "", named[2]).replace("_", "")
                    quote = line[each.start : each.end]
                    found.append(
                        StatedBound(name, side, value, each.sign == "<", named[1] or "", number, quote)
                    )
    return found


def value_of(expression: str) -> Number | None:
    try:
        return constant(expression)
    except ExprError:
        return None


def plain(line: str) -> str:
    for kind, mark in ("<super>", "^"), ("<sub>", "_"):
        raised = "".join(
            {char for char in line if unicodedata.decomposition(char).startswith(kind)} - set("™º")
        )
        if raised:
            line = re.sub(f"[{raised}]+", rf"{mark}{{\g<0>}}", line)
    line = unicodedata.normalize("NFKC", line)
    for pattern, replacement in _SPELLINGS:
        line = re.sub(pattern, replacement, line)
    for key, sign in ("power", "^"), ("modulo", "%"), ("length_function", "len("):
        line = words(key).sub(sign, line)
    for key, zeros in _SCALES.items():
        for found in [*re.finditer(rf"(?<![\w.,^])(\d{{1,3}}(?:[.,]\d{{1,3}})?) {words(key).pattern}", line)][
            ::-1
        ]:
            number = int(Decimal(found[1].replace(",", ".")).scaleb(zeros))
            line = f"{line[: found.start()]}{number}{line[found.end() :]}"
    return line.replace(" ^ ", "^").strip()


def _as_range(name: str, members: str) -> str | None:
    numbers = sorted({int(each) for each in re.findall(r"-?\d+", members)})
    return f"{numbers[0]} <= {name} <= {numbers[-1]}" if numbers[-1] - numbers[0] < len(numbers) else None


def raised(expression: str) -> str:
    """Copying from a page flattens 10⁵ to 105. This is the other reading of such numbers."""
    return _FLAT_POWER.sub(lambda m: f"1e-{m[5]}" if m[5] else f"{m[1] or m[3]}^{m[2] or m[4]}", expression)


def shifted(text: str, by: int) -> str:
    found = re.fullmatch(r"(.*?[\w)](?=[-+]\d+$))?([-+]?\d+)", text)
    if not (found and by):
        return f"{text}{by:+}" if by else text
    total = int(found[2]) + by
    return str(total) if not found[1] else f"{found[1]}{total:+}" if total else found[1]


@dataclass(frozen=True)
class Term:
    text: str
    start: int
    end: int


def terms(line: str) -> Iterator[Term]:
    """The longest expressions of a `plain` line, from left to right. A word is one too."""
    at = 0
    while token := _TOKEN.match(line, at):
        text, end = _expression(line, at)
        if text:
            yield Term(text, token.start(1), end)
        at = end if text else token.end()


def _peek(line: str, at: int) -> tuple[str, int]:
    token = _TOKEN.match(line, at)
    return (token[1], token.end()) if token else ("", at)


def _expression(line: str, at: int, depth: int = 0) -> tuple[str, int]:
    text, at = _operand(line, at, depth)
    while text:
        sign, after = _peek(line, at)
        if sign in ("+", "-", "*", "/", "^"):
            # Before a word, a hyphen is a dash or joins an ending: `100 - the size`, `i-th`.
            if sign == "-" and re.match(
                rf" ?(?:[^\W\d]{{2,}}\b(?![_(])|{words('article').pattern})", line[after:]
            ):
                break
            if re.fullmatch(r"[a-z]{2,}", text) and re.match(r" -\d", line[at:]):  # `an integer -5`
                break
        elif re.match(r"[^\W\d]|\(| \(\w ?[-+] ?\w\)", line[at : at + 9]) and not re.fullmatch(
            r"[a-z]{3,}", text
        ):
            sign, after = "*", at
        else:
            break
        operand, end = _operand(line, after, depth)
        if not operand:
            break
        text, at = text + sign + operand, end
    return text, at


def _operand(line: str, at: int, depth: int) -> tuple[str, int]:
    token, end = _peek(line, at)
    if depth > 8:
        return "", at
    is_dash = re.fullmatch(r"[\w)] - |\w-.", line[max(at - 1, 0) : end + 1]) and not depth
    if token == "-" and not is_dash:
        text, end = _operand(line, end, depth + 1)
        return text and f"-{text}", end
    if token in FUNCTIONS and _peek(line, end)[0] == "(":
        parts, sign, end = [], ",", _peek(line, end)[1]
        while sign == ",":
            text, end = _expression(line, end, depth + 1)
            parts.append(text)
            sign, end = _peek(line, end)
        return (f"{token}({', '.join(parts)})", end) if sign == ")" and all(parts) else ("", at)
    if token in ("(", "|"):
        text, end = _expression(line, end, depth + 1)
        sign, end = _peek(line, end)
        if not text or token + sign not in ("()", "||"):
            return "", at
        return f"abs({text})" if token == "|" else text if text.isalnum() else f"({text})", end
    return (token, end) if re.fullmatch(rf"[0-9][0-9.eE-]*|{NAME}", token) else ("", at)


def comparisons(line: str) -> Iterator[Comparison]:
    """Of a `plain` line. A chain gives one for each pair of neighbours."""
    for lists, signs in _chains(line):
        before = line[: lists[0][0].start][-20:]
        # `sqrt(x) <= 5` starts with a function that is not known.
        if _GOES_BACK.search(before) or (before[-1:].isalpha() and line[lists[0][0].start] == "("):
            lists, signs = lists[1:], signs[1:]
        if _GOES_ON.match(line, lists[-1][-1].end):
            lists, signs = lists[:-1], signs[:-1]
        links = list(zip(pairwise(lists), signs, strict=False))
        if signs[1:2] == ["!="] and len(signs) == 3:  # `1 <= a != b <= n` limits both
            links += [((lists[0], lists[2]), signs[0]), ((lists[1], lists[3]), signs[2])]
        for (ones, others), sign in links:
            for one, other in product(ones, others):
                left, right = (other, one) if ">" in sign else (one, other)
                yield Comparison(
                    left.text, sign.replace(">", "<"), right.text, lists[0][0].start, lists[-1][-1].end
                )


def _chains(line: str) -> Iterator[tuple[list[list[Term]], list[str]]]:
    """A comma joins names in `1 <= a, b <= n`, and parts chains in `1 <= a <= n, b <= 5`."""
    lists: list[list[Term]] = []
    signs: list[str] = []
    for term in terms(line):
        between = line[lists[-1][-1].end : term.start].strip() if lists else ""
        if between in _SIGNS:
            lists.append([term])
            signs.append(between)
            continue
        shared = not signs or (len(signs) == 1 and signs[0] != "!=" and not _is_name(lists[0][0]))
        goes_on = re.match(r" ?(?:[<>,)]|\.?$)", line[term.end :])
        if between == "," and shared and goes_on and _is_name(term) and _is_name(lists[-1][-1]):
            lists[-1].append(term)
            continue
        if signs:
            yield lists, signs
        lists, signs = [[term]], []
    if signs:
        yield lists, signs


def _is_name(term: Term) -> bool:
    return bool(re.fullmatch(rf"{NAME}|abs\({NAME}\)", term.text))
