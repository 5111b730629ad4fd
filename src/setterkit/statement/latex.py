"""A statement between Markdown and the LaTeX of Kattis's packages."""

from __future__ import annotations

import re
from collections.abc import Mapping

from markdown_it.tree import SyntaxTreeNode

from setterkit.statement.markdown import DISPLAY, INLINE, parser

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
    "hardbreak": ("\\\\\n", ""),
    "hr": ("\\medskip\n\n", ""),
}


def escape(text: str) -> str:
    return "".join(_SYMBOLS.get(char, char) for char in text)


def latex_of(markdown: str, pictures: Mapping[str, str]) -> tuple[str, list[str]]:
    """The text, and its pictures that have no file in `pictures`. Formulas pass as they are."""
    lost: dict[str, None] = {}

    def render(node: SyntaxTreeNode) -> str:
        inside = "".join(map(render, node.children))
        if node.type == "text":
            return escape(node.content)
        if node.type in (INLINE, *DISPLAY):
            formula = re.sub(r"(?<!\\)%", r"\\%", node.content)  # or it would hide the closing mark
            return f"${formula}$" if node.type == INLINE else f"\\[{formula}\\]" + "\n\n" * node.block
        if node.type == "code_inline":
            return f"\\texttt{{{escape(node.content)}}}"
        if node.type in ("fence", "code_block"):
            lines = node.content.replace("\\end{verbatim}", "\\end {verbatim}")
            return f"\\begin{{verbatim}}\n{lines}\\end{{verbatim}}\n\n"
        if node.type == "heading":
            return f"\\{'section' if node.tag < 'h3' else 'subsection'}*{{{inside}}}\n\n"
        if node.type == "tr":
            return " & ".join(map(render, node.children)) + " \\\\ \\hline\n"
        if node.type == "table":
            columns = "|l" * len(node.children[0].children[0].children)
            return f"\\begin{{tabular}}{{{columns}|}}\n\\hline\n{inside}\\end{{tabular}}\n\n"
        if node.type == "link":
            address = escape(str(node.attrs["href"]))
            return inside if inside == address else f"{inside} ({address})"
        if node.type == "image":
            if (source := str(node.attrs["src"])) in pictures:
                return f"\\includegraphics[width=0.6\\textwidth]{{{pictures[source]}}}"
            lost[source] = None
        before, after = _AROUND.get(node.type, ("", ""))
        return before + inside + after

    return render(SyntaxTreeNode(parser().parse(markdown))).rstrip("\n") + "\n", list(lost)


_BRACED = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_TO_MARKDOWN = (
    (r"(?m)^[ \t]*%.*\n|(?<!\\)%.*", ""),
    (r"(?s)\\begin\{comment\}.*?\\end\{comment\}|\\iffalse\b.*?\\(?:fi|else)\b", ""),
    (rf"\\problemname{_BRACED}", r"# \1\n"),
    (rf"\\section\*?{_BRACED}", r"\n## \1\n"),
    (rf"\\subsection\*?{_BRACED}", r"\n### \1\n"),
    (rf"\\(?:emph|textit){_BRACED}", r"*\1*"),
    (rf"\\textbf{_BRACED}", r"**\1**"),
    (r"``|''", '"'),
    (rf"\\texttt{_BRACED}", r"`\1`"),
    (r"\\(?:begin|end)\{verbatim\}", "```"),
    (r"\\(?:begin|end)\{(?:itemize|enumerate|center)\}", ""),
    (r"(?m)^[ \t]*\\item\b(?:\{\})?\s*", "- "),
    (r"\n{3,}", "\n\n"),
)


def markdown_of(latex: str) -> str:
    """Converts headings, emphasis and lists. Formulas, and commands that it does not know, stay."""
    for pattern, replacement in _TO_MARKDOWN:
        latex = re.sub(pattern, replacement, latex)
    return latex.strip() + "\n"
