"""A statement's Markdown and formulas as Typst code.

The code is only calls of fixed functions, those of layout.typ among them. Whatever the setter wrote
enters it through `literal`, as a string, which Typst prints and never runs.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Mapping
from xml.etree.ElementTree import Element

from markdown_it.tree import SyntaxTreeNode

from setterkit.statement.formulas import mathml
from setterkit.statement.markdown import FORMULAS, INLINE, tree_of
from setterkit.statement.record import Statement, figure_of, is_samples, is_wide

_COLUMNS = 81  # of typed text on a page
_CALLS = {"paragraph": "paragraph", "em": "emph", "strong": "strong", "blockquote": "aside"}
_FIXED = {"softbreak": '" "', "hardbreak": "linebreak()", "hr": "divide"}
_SCRIPTS = {"msub": "b", "munder": "b", "msup": "t", "mover": "t", "msubsup": "bt", "munderover": "bt"}
_VARIANTS = {
    "normal": "upright",
    "bold": "bold upright",
    "italic": "italic",
    "bold-italic": "bold italic",
    "monospace": "mono upright",
    "double-struck": "bb",
    "script": "cal",
    "fraktur": "frak",
    "sans-serif": "sans upright",
}
_LINES = {"mover⏞": "overbrace", "munder⏟": "underbrace"}
_ACCENTS = dict(
    zip("^~¯→˙¨ˇ˘´`", "\u0302\u0303\u0304\u20d7\u0307\u0308\u030c\u0306\u0301\u0300", strict=True)
)


def literal(text: str) -> str:
    return '"' + re.sub(r'["\\\0-\x1f\x7f-\x9f]', lambda char: f"\\u{{{ord(char[0]):x}}}", text) + '"'


def call(function: str, *args: str) -> str:
    return f"{function}({', '.join(args)})"


def array(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


def typed(text: str) -> str:
    """Typst breaks no line that has no space. The arrow tells such a break from the text's own."""
    lines = (
        textwrap.wrap(line, _COLUMNS, drop_whitespace=False, break_on_hyphens=False)
        for line in text.split("\n")
    )
    return literal("\n".join("↩\n".join(parts) for parts in lines))


def body_of(statement: Statement, files: Mapping[str, str]) -> str:
    """`files` has the name under which Typst finds each picture."""

    def render(node: SyntaxTreeNode) -> str:
        kind = node.type
        if is_samples(node):
            heads = array(map(literal, statement.sample_heads))
            tables = (
                call(
                    "sample", str(at), heads, str(is_wide(one)).lower(), *(array(map(typed, r)) for r in one)
                )
                for at, one in enumerate(statement.samples, 1)
            )
            return call("all", *tables)
        if kind == "text":
            return literal(node.content)
        if kind in FORMULAS:
            formula = _formula(mathml(node.content, kind != INLINE))
            if kind != INLINE:
                return call("math.equation", "block: true", formula)
            return call(
                "box" if len(node.content) < 40 else "all", call("math.equation", formula)
            )  # unbroken
        if kind == "code_inline":
            return call("typed", literal(node.content))
        if kind in ("fence", "code_block"):
            return call("listing", typed(node.content.removesuffix("\n")))
        if kind == "image":
            return call("picture", literal(files[str(node.attrs["src"])]))
        if kind == "table":
            rows = [row.children for part in node.children for row in part.children]
            sides = (str(cell.attrs.get("style", "left")).removeprefix("text-align:") for cell in rows[0])
            return call("data", array(sides), *(array(map(render, row)) for row in rows))
        parts = list(map(render, node.children))
        if kind == "bullet_list":
            return call("list", *parts)
        if kind == "ordered_list":
            return call("enum", f"start: {int(node.attrs.get('start', 1))}", *parts)
        inside = call("all", *parts)
        if kind == "heading":
            return call("heading", f"level: {max(2, int(node.tag[1]))}", inside)
        if kind == "link" and (address := str(node.attrs["href"])) != "".join(
            n.content for n in node.children
        ):
            return call("all", inside, literal(f" ({address})"))  # on paper a link must show where it leads
        if kind == "paragraph" and (shown := figure_of(node)):
            return call("plate", inside, literal(shown.content))
        if kind in _CALLS and not node.hidden:
            return call(_CALLS[kind], inside)
        return _FIXED.get(kind, inside)

    return render(tree_of(statement.text))


def _formula(node: Element) -> str:
    tag, parts = node.tag, [_formula(part) for part in node]
    if tag in ("mi", "mn", "mo", "mtext"):
        return _token(node)
    if tag == "mspace":
        width = re.fullmatch(r"-?\d{0,2}\.?\d+(em|pt|mm|cm)", node.get("width", ""))
        return f"h({width[0] if width else '-0.17em' if 'negative' in node.get('width', '') else '0.2em'})"
    if tag in ("mover", "munder") and (line := _LINES.get(f"{tag}{node[1].text}")):
        return call("math.limits", call(f"math.{line}", parts[0]))
    if tag == "mover" and (accent := _ACCENTS.get(node[1].text or "")):
        return call("math.accent", parts[0], literal(accent))
    if tag in _SCRIPTS:
        base = parts[0] if tag.startswith("ms") else call("math.limits", parts[0])
        if tag == "msup" and set(node[1].text or "x") == {"′"}:
            return call("math.attach", base, f"tr: math.primes({len(node[1].text or '')})")
        return call("math.attach", base, *map("{}: {}".format, _SCRIPTS[tag], parts[1:]))
    if tag == "mfrac":
        return (
            call("math.vec", "delim: none", *parts)
            if node.get("linethickness") == "0"
            else call("math.frac", *parts)
        )
    if tag == "mroot":
        return call("math.root", *parts[::-1])
    if tag == "mtr":
        return array(parts)
    if tag == "mtable":
        sides = [cell.get("columnalign") for cell in node.iter("mtd")][:2]
        if sides == ["right", "left"]:
            return call("aligned", *parts)
        return call("matrix", "left" if sides[:1] == ["left"] else "center", *parts)
    inside = parts[0] if len(parts) == 1 else call("all", *parts)
    if node.get("class"):
        return call("math.overline" if node.get("class") == "overline" else "math.underline", inside)
    if tag == "mrow" and len(node) == 1 and node[0].text == ",":
        return call("math.class", '"normal"', inside)
    if len(node) and "true" in (node[0].get("fence"), node[-1].get("fence")):
        return call("math.lr", inside)
    wrapper = {"msqrt": "math.sqrt", "mphantom": "hide"}.get(tag)
    wrapper = wrapper or {"true": "math.display", "false": "math.inline"}.get(node.get("displaystyle", ""))
    return call(wrapper, inside) if wrapper else inside


def _token(node: Element) -> str:
    text, variant = node.text or "", node.get("mathvariant", "")
    if node.tag == "mtext":
        return call("words", literal(text), literal(variant))
    if text == "mod" and node.tag == "mo":
        return "modulo"
    if node.tag != "mn" and len(text) > 1 and text[0].isalpha():
        return call("math.op", literal(text), f"limits: {str(text in ('max', 'min', 'lim', 'gcd')).lower()}")
    shown = call("sign" if len(text) == 1 and node.tag != "mn" else "all", literal(text.replace("·", "⋅")))
    if size := re.fullmatch(r"\d\.?\d*em", node.get("minsize", "")):
        shown = call("math.stretch", shown, f"size: {size[0]}")
    if text in ("/", "|") and not node.get("fence"):
        shown = call("math.class", '"normal"', shown)
    for style in _VARIANTS.get(variant, "").split():
        shown = call(f"math.{style}", shown)
    return shown
