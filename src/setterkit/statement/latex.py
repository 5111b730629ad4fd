"""A statement as LaTeX that needs only amsmath, amssymb and graphicx, as judges' templates have them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode

from setterkit.statement.formulas import FormulaError, mathml
from setterkit.statement.markdown import FORMULAS, INLINE, tree_of
from setterkit.statement.record import Statement, figure_of, in_sections, picture_name

_SYMBOLS = {
    **{char: f"\\{char}" for char in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≠": r"$\ne$",
    "×": r"$\times$",
    "·": r"$\cdot$",
    "−": "$-$",
    "→": r"$\to$",
    "⩽": r"$\le$",
    "⩾": r"$\ge$",
    "⋅": r"$\cdot$",
    "±": r"$\pm$",
    "∞": r"$\infty$",
    "∈": r"$\in$",
    "⌊": r"$\lfloor$",
    "⌋": r"$\rfloor$",
    "⌈": r"$\lceil$",
    "⌉": r"$\rceil$",
    "⊕": r"$\oplus$",
    "␣": r"\textvisiblespace{}",
    "ʼ": "'",
    '"': "\\char34{}",  # babel makes a command of the quote
    "…": r"\ldots{}",
    "\u00a0": "~",
    "\u2009": r"\,",
    "\u202f": r"\,",
}
_AROUND = {
    "paragraph": ("", "\n\n"),
    "em": (r"\emph{", "}"),
    "strong": (r"\textbf{", "}"),
    "blockquote": ("\\begin{quote}\n", "\\end{quote}\n\n"),
    "bullet_list": ("\\begin{itemize}\n", "\\end{itemize}\n\n"),
    "ordered_list": ("\\begin{enumerate}\n", "\\end{enumerate}\n\n"),
    "list_item": ("\\item{} ", ""),
    "softbreak": ("\n", ""),
    "hardbreak": ("\\newline\n", ""),
    "hr": ("\\medskip\n\n", ""),
}


_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
# What browsers' TeX takes and LaTeX does not.
_IN_FORMULAS = (
    (r"(?<!\\)%", r"\\%"),  # or it would hide the closing mark
    (r"\\lt(?![a-zA-Z])", "<"),
    (r"\\gt(?![a-zA-Z])", ">"),
    (r"\\(begin|end)\{(?:align\*?|split)\}", r"\\\1{aligned}"),
    (r"\n\s*\n", r"\n"),
    (r"[\u0400-\u04ff]+", r"\\text{\g<0>}"),
)


def escape(text: str) -> str:
    text = "".join(_SYMBOLS.get(char, char) for char in text)
    return re.sub("[⁰¹²³⁴-⁹]+", lambda found: f"$^{{{found[0].translate(_RAISED)}}}$", text)


def latex_body(statement: Statement) -> tuple[str, dict[str, Path], list[str]]:
    """Without the title and the samples; the pictures that go beside it, by their names; and what is lost."""
    if statement.kept is not None:
        return statement.kept, {picture_name(*one): one[1] for one in statement.pictures.items()}, []
    names = {name: _safe_name(picture_name(name, path)) for name, path in statement.pictures.items()}
    text, lost = latex_of(statement.body, names)
    files = {names[name]: path for name, path in statement.pictures.items() if name not in lost}
    return text, files, [f"{statement.shown}, as LaTeX, lacks the picture {unquote(name)}" for name in lost]


def latex_sections(body: str) -> dict[str, str]:
    """A `latex_body` in the parts that `in_sections` names."""
    blocks: list[tuple[str | None, str]] = []
    for part in re.split(r"(?=\\section\*?\{[^{}]*\})", body):
        heading = re.match(r"\\section\*?\{([^{}]*)\}", part)
        blocks += [(heading[1], heading[0]), (None, part[heading.end() :])] if heading else [(None, part)]
    parts = {kind: "".join(texts).strip() for kind, texts in in_sections(blocks).items()}
    return {kind: f"{text}\n" for kind, text in parts.items() if text}


def _safe_name(name: str) -> str:
    """For LaTeX and for any package. A name in Markdown has its other letters as %XX."""
    stem, _, suffix = name.rpartition(".")
    return re.sub("[^A-Za-z0-9_-]", "-", stem.replace("%", "")).lstrip("-") + f".{suffix.lower()}"


def _typed(text: str) -> str:
    return "\\texttt{" + re.sub("(?<=[-,'`])(?=[-,'`])", "{}", escape(text)) + "}"


def _formula(node: SyntaxTreeNode) -> str:
    """One that cannot be set becomes text, so that no command reaches the judge's LaTeX unchecked."""
    try:
        mathml(tex := node.content, node.type != INLINE)
    except FormulaError:
        return _typed(node.content) + "\n\n" * node.block
    for pattern, replacement in _IN_FORMULAS:
        tex = re.sub(pattern, replacement, tex)
    tex = re.sub(
        r"[^\0-\x7f]",
        lambda c: f"\\ensuremath{{{escape(c[0]).strip('$')}}}" if "$" in escape(c[0]) else escape(c[0]),
        tex,
    )
    return f"${tex}$" if node.type == INLINE else f"\\[{tex}\\]" + "\n\n" * node.block


def _columns(table: SyntaxTreeNode) -> str:
    """A column of long cells wraps; such columns share what the others leave of the line."""
    columns = list(zip(*(row.children for part in table.children for row in part.children), strict=True))
    widths = [max(len(cell.children[0].content) for cell in column) for column in columns]
    long = [width for width in widths if width > 30] if sum(widths) > 70 else []
    room = max(0.3, 0.95 - sum(width + 3 for width in widths if width not in long) / 80)
    sides = [str(column[0].attrs.get("style", ":l")).partition(":")[2][0] for column in columns]
    return "|".join(
        f"p{{{room * width / sum(long):.2f}\\textwidth}}" if width in long else side
        for width, side in zip(widths, sides, strict=True)
    )


def latex_of(markdown: str, pictures: Mapping[str, str]) -> tuple[str, list[str]]:
    """The text, and its pictures that have no file in `pictures`. LaTeX takes no SVG."""
    lost: dict[str, None] = {}

    def render(node: SyntaxTreeNode) -> str:
        if node.type == "text":
            return escape(node.content)
        if node.type in FORMULAS:
            return _formula(node)
        if node.type == "code_inline":
            return _typed(node.content)
        if node.type in ("fence", "code_block"):
            lines = node.content.replace("\\end{verbatim}", "\\end {verbatim}")
            return f"\\begin{{verbatim}}\n{lines}\\end{{verbatim}}\n\n"
        if node.type == "tr":
            return " & ".join(map(render, node.children)) + " \\\\ \\hline\n"
        inside = "".join(map(render, node.children))
        if node.type == "heading":
            return f"\\{'section' if node.tag < 'h3' else 'subsection'}*{{{inside}}}\n\n"
        if node.type == "table":
            table = f"\\begin{{tabular}}{{|{_columns(node)}|}}\n\\hline\n{inside}\\end{{tabular}}"
            return f"\\begin{{center}}\n{table}\n\\end{{center}}\n\n"
        if node.type == "link":
            address = escape(str(node.attrs["href"]))
            return inside if inside == address else f"{inside} ({address})"
        if node.type == "image":
            if (file := pictures.get(source := str(node.attrs["src"]), ".svg")).endswith(".svg"):
                lost[source] = None
                return inside
            return f"\\includegraphics[width=0.6\\textwidth,height=7cm,keepaspectratio]{{{file}}}"
        if node.type == "paragraph" and (shown := figure_of(node)) and shown.attrs["src"] not in lost:
            return f"\\begin{{center}}\n{inside}\n\n{escape(shown.content)}\n\\end{{center}}\n\n"
        before, after = _AROUND.get(node.type, ("", ""))
        return before + inside + after

    return render(tree_of(markdown)).rstrip("\n") + "\n", list(lost)
