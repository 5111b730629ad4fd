"""A formula in TeX, read once into MathML, from which the page and the PDF are both set.

The reader is lenient: it prints what it does not know, and lets links and styles through. So each command
is looked up first, and the tree is then cut down to the elements and attributes listed here.
"""

from __future__ import annotations

import re
import unicodedata
from functools import cache, lru_cache
from xml.etree.ElementTree import Element

from setterkit.base.visible import visible

LONGEST, DEEPEST = 4000, 60  # characters; levels of elements
# Each element with the number of its parts; None is any.
_PARTS: dict[str, int | None] = {
    **dict.fromkeys(("mi", "mn", "mo", "mtext", "mspace"), 0),
    **dict.fromkeys(("math", "mrow", "mstyle", "mpadded", "mphantom", "msqrt", "mtable", "mtr", "mtd")),
    **dict.fromkeys(("msub", "msup", "munder", "mover", "mfrac", "mroot"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
_ATTRIBUTES = (
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "minsize", "maxsize"),
    *("accent", "movablelimits", "linethickness", "width", "columnalign"),
)
_REFUSED = r"def|(re)?new(command|environment)|let|DeclareMathOperator|href|style|class|unicode|verb|rule"
_ENVIRONMENTS = r"[pbBvV]?matrix|smallmatrix|cases|array|split|align\*"
_TEXT = re.compile(r"\\(text(?:bf|it|rm|sf|tt|normal)?|mbox|emph)\s*\{((?:\\.|[^\\{}]|\{[^{}]*\})*)\}", re.S)
_SPELLINGS = (
    (r"(?<!\\)%", r"\\%"),
    (r"\\(begin|end)\s*\{(?:aligned|align|gathered)\}", r"\\\1{align*}"),
    (r"\\pmod\s*(\{[^{}]*\}|\w)", r"\\quad{(\\text{mod }\1)}"),
    (r"\\mathrm\{(\w)\}", r"\\mathrm{\1 }"),  # or the reader leaves one letter slanted
    (r"\\\\\s*\[[\d. ]+[a-z]{2}\]", r"\\\\"),
)


class FormulaError(ValueError):
    """Why a formula cannot be set."""


@lru_cache(4096)
def mathml(tex: str, display: bool = False) -> Element:
    """The tree is shared between callers: do not change it."""
    from latex2mathml.converter import convert_to_element

    if len(tex) > LONGEST:
        raise FormulaError(f"it has more than {LONGEST} characters")
    for pattern, replacement in _SPELLINGS:
        tex = re.sub(pattern, replacement, tex)
    tex = _TEXT.sub(_plain_text, tex)
    _check_commands(tex)
    try:
        tree = convert_to_element(tex, display="block" if display else "inline")
    except Exception as error:  # it has no base class, and bad input raises Python's own too
        reasons = {"Double": "it has two _ or two ^ on one base", "ExtraL": "\\left and \\right do not pair"}
        raise FormulaError(reasons.get(type(error).__name__[:6], "a part of it is missing")) from None
    _tidy(tree, 0)
    return tree


def _plain_text(found: re.Match[str]) -> str:
    """The reader knows neither escapes nor formulas in `\\text`."""

    def text(part: str) -> str:
        part = re.sub(r"\\textbackslash\b(\{\}| )?", "&#x5C;", part.replace("~", " "))
        part = re.sub(r"\\([#$%&_{} ])", lambda escaped: f"&#x{ord(escaped[1]):X};", part)
        if command := re.search(r"\\(\w+|.)", part):
            raise FormulaError(f"{visible(command[0], 30)} cannot stand in \\{found[1]}")
        return f"\\{found[1]}{{{re.sub('[{}]', '', part)}}}" if part else ""

    parts = re.split(r"(?<!\\)\$", found[2])
    return "{" + "".join(part if index % 2 else text(part) for index, part in enumerate(parts)) + "}"


@cache
def _commands() -> set[str]:
    from latex2mathml import commands, converter, symbols_parser

    words = repr([value for name, value in vars(commands).items() if name.isupper()])
    named = {f"\\{name}" for name in re.findall(r"\\([a-zA-Z]+)", words)}
    known = {*named, *converter.OPERATORS, *symbols_parser.SYMBOLS, "\\mathrm", "\\mathcal"}
    return {name for name in known if not re.fullmatch(_REFUSED, name[1:])}


def _check_commands(tex: str) -> None:
    depth = 0
    for token in re.findall(r"\\[a-zA-Z]+|\\.|\^\^|[{}]", tex, re.S):
        depth += {"{": 1, "}": -1}.get(token, 0)
        if depth < 0:
            raise FormulaError("a } has no {")
        if token == "^^" or (token[1:].isalpha() and token not in _commands()):
            raise FormulaError(f"{visible(token, 30)} is not a known command")
    if depth:
        raise FormulaError("a { has no }")
    for name in re.findall(r"\\(?:begin|end)\s*\{([^{}]*)\}", tex):
        if not re.fullmatch(_ENVIRONMENTS, name):
            raise FormulaError(f"{visible(name, 30)} is not a known environment")


def _tidy(node: Element, depth: int) -> None:
    if depth > DEEPEST:
        raise FormulaError("it nests too deep")
    if node.tag not in _PARTS:
        raise FormulaError("boxes and strokes are not supported")
    if _PARTS[node.tag] not in (None, len(node)):
        raise FormulaError("a part of it is missing")
    if node.get("linebreak") or (node.tag == "mi" and node.text in ("&", "$", "#")):
        raise FormulaError("\\\\ and & need an environment such as aligned; for a sign, write \\&, \\$, \\#")
    if node.tag != "mtext" and (node.text or "").startswith("\\"):
        raise FormulaError(f"{visible(node.text or '', 30)} cannot stand here")
    node.attrib = {key: value for key, value in node.items() if key in _ATTRIBUTES}
    text = node.text = re.sub(r"&#x([0-9A-Fa-f]{2,5});", lambda code: chr(int(code[1], 16)), node.text or "")
    _as_tex_sets_it(node, text)
    parts: list[Element] = []
    for part in node:
        _tidy(part, depth + 1)
        parts.append(part)
        if _PARTS[node.tag] is None:
            _join_last(parts)
    node[:] = parts
    if node.tag in ("mover", "munder") and node[1].text == "―":  # few fonts can stretch this sign
        line = "overline" if node.tag == "mover" else "underline"
        style = f"border-{'top' if line == 'overline' else 'bottom'}: 1px solid; padding: 0.12em 0"
        node.tag, node.attrib, node[:] = "mrow", {"class": line, "style": style}, parts[:1]
    elif node.tag == "mrow" and len(node) == 1 and node[0].text == ",":  # 0{,}5
        node[0].tag = "mn"


def _as_tex_sets_it(node: Element, text: str) -> None:
    """A browser would stretch each bracket to its whole row, and put spaces around bars and names."""
    if node.tag in ("mi", "mo") and not node.get("fence") and not node.get("minsize"):
        if len(text) == 1 and (unicodedata.category(text) == "Sm" or text in ":;·"):
            node.tag = "mi" if text in "∞∅" else "mo"
        if text in tuple("⌊⌋⌈⌉⟨⟩|‖/"):
            node.tag, node.attrib = "mo", {"stretchy": "false", "lspace": "0", "rspace": "0"}
        elif len(text) > 1 and text[0].isalpha() and text != "mod":
            node.tag, node.attrib = "mo", {"lspace": "0.1em", "rspace": "0.1em"}


def _join_last(parts: list[Element]) -> None:
    """`\\not` joins its sign; the brackets of a matrix or a binomial get a row of their own, to fit it."""
    if len(parts) > 1 and parts[-2].tag == "mpadded" and "".join(parts[-2].itertext()) == "⧸":
        parts[-1].text = unicodedata.normalize("NFC", f"{parts[-1].text}\u0338")
        del parts[-2]
    elif len(parts) > 2 and (parts[-2].tag == "mtable" or parts[-2].get("linethickness") == "0"):
        ends = parts[-3], parts[-1]
        if all(end.tag == "mo" and end.text in tuple("()[]{}|‖") and not end.get("stretchy") for end in ends):
            row = Element("mrow")
            row[:], parts[-3:] = parts[-3:], [row]
            for end in ends:
                end.attrib = {"fence": "true", "stretchy": "true"}
