"""A statement as LaTeX that needs only amsmath, amssymb and graphicx, as judges' templates have them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from markdown_it.tree import SyntaxTreeNode

from setterkit.statement.formulas import FormulaError, mathml
from setterkit.statement.from_latex import markdown_of as markdown_of
from setterkit.statement.markdown import FORMULAS, INLINE, tree_of
from setterkit.statement.record import Statement, figure_of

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


def picture_files(statements: Iterable[Statement]) -> dict[Path, str]:
    """A name for each picture that is safe in LaTeX and in any package. LaTeX takes no SVG."""
    files: dict[Path, str] = {}
    for path in sorted({path for one in statements for path in one.pictures.values()}):
        name = re.sub("[^A-Za-z0-9-]", "_", path.stem) + path.suffix.lower()
        while name.lower() in map(str.lower, files.values()):
            name = f"x{name}"
        files[path] = name
    return files


def latex_sections(statement: Statement, pictures: Mapping[str, str]) -> dict[str, str]:
    """See `Statement.sections`."""
    return {kind: _latex(nodes, pictures)[0] for kind, nodes in statement.sections().items()}


def latex_of(markdown: str, pictures: Mapping[str, str]) -> tuple[str, list[str]]:
    """The text, and its pictures that have no file in `pictures`."""
    return _latex(tree_of(markdown).children, pictures)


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


def _latex(nodes: Iterable[SyntaxTreeNode], pictures: Mapping[str, str]) -> tuple[str, list[str]]:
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

    return "".join(map(render, nodes)).rstrip("\n") + "\n", list(lost)
