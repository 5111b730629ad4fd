"""The LaTeX of a Kattis or Polygon statement, as Markdown. A command that is not listed here stays."""

from __future__ import annotations

import re
from collections.abc import Callable

from setterkit.statement.markdown import code

_BRACED = r"\s*\{((?:\\.|[^\\{}]|\{(?:\\.|[^\\{}]|\{[^{}]*\})*\})*)\}"
_SKIPPED = _BRACED.replace("((", "(?:(", 1)
_OPTION = r"(?:\[[^\]\n]*\])?"
_PICTURE = rf"\\(?:includegraphics{_OPTION}|illustration{_SKIPPED}){_BRACED}"
_DISPLAYED = r"(?:equation|displaymath|align|gather|eqnarray)\*?"
# What no other rule may touch, and the comments, in which these do not count.
_VERBATIM = re.compile(
    r"(?sm)\\begin\{(?P<block>verbatim|lstlisting)\}(?:\[.*?\])?\n?(?P<lines>.*?)\n?[ \t]*\\end\{(?P=block)\}"
    r"|\\verb(?P<mark>[^a-z\s])(?P<verb>.*?)(?P=mark)"
    r"|(?P<hidden>^[ \t]*%[^\n]*\n|%[^\n]*"
    r"|\\begin\{comment\}.*?\\end\{comment\}|\\iffalse\b.*?\\(?:fi|else)\b)"
    rf"|\\begin\{{(?P<env>{_DISPLAYED})\}}(?P<rows>.*?)\\end\{{(?P=env)\}}"
    r"|(?:\$\$(?!\$)|\\\[)(?P<display>.{1,5000}?)(?:\$\$|\\\])"
    r"|(?P<dollars>\$\$\$|\$)(?P<inline>(?:\\.|[^\\$])+)(?P=dollars)|\\\((?P<bracketed>.{1,5000}?)\\\)"
    r"|\\\\|\\[%$]"
)
_SIGNS = {
    "ldots": "…",
    "dots": "…",
    "quad": " ",
    "textbackslash": "\\\\",
    "textasciitilde": "&#126;",
    "textasciicircum": "^",
    "textless": "<",
    "textgreater": ">",
    "textquotesingle": "'",
    "texttrademark": "™",
    "textunderscore": "\\_",
    "char34": '"',
}
_LAYOUT = r"(?:small|med|big)skip|noindent|centering|newpage|clearpage|hfill|small|large|footnotesize|hline|(?:top|mid|bottom)rule|(?:next|remaining)samples?"  # noqa: E501


def _table(found: re.Match[str]) -> str:
    rows = [re.split(r"(?<!\\)&", row) for row in re.split(r"\\\\", found[1]) if row.strip()] or [[]]
    width = max(map(len, rows))
    rows = [rows[0] + [""] * (width - len(rows[0])), ["-"] * width, *rows[1:]]
    lines = ("| " + " | ".join(" ".join(cell.split()) for cell in row) + " |" for row in rows)
    return "\n\n" + "\n".join(lines) + "\n\n"


def _list(found: re.Match[str]) -> str:
    """Its indents are a private character until the source's own are gone."""
    mark = "1." if found[1] == "enumerate" else "-"
    items = (re.sub(r"^\{\}|^\[(.*?)\]", r"\1", item).strip() for item in re.split(r"\\item\b", found[2])[1:])
    lines = (
        f"{mark} " + re.sub(r"\n[ \t]*(?=\S)", "\n" + "\ue012" * (len(mark) + 1), item) for item in items
    )
    return "\n\n" + "\n".join(lines) + "\n\n"


def _styled(mark: str) -> Callable[[re.Match[str]], str]:
    return lambda found: f"{mark}{text}{mark}" if (text := (found[1] or found[2] or "").strip()) else ""


def _group(names: str) -> str:
    return rf"\{{\s*\\(?:{names})\b((?:[^{{}}]|\{{[^{{}}]*\}})*)\}}"


_LISTS = (
    r"(?s)\\begin\{(itemize|enumerate|description)\}((?:(?!\\begin\{(?:itemize|enumerate)).)*?)\\end\{\1\}"
)
_RULES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"(?<!\\section)(?<!\\subsection)(?<!\\paragraph)\*", r"\\*"),
    (r"\\problemname\{(?:\\problemyamlname)?\}", ""),
    (rf"\\problemname{_BRACED}", r"# \1\n"),
    (rf"\\section\*?{_BRACED}", r"\n\n## \1\n\n"),
    (r"\\begin\{(Input|Output|Interaction)\}", r"\n\n## \1\n\n"),
    (rf"\\(?:subsection|paragraph)\*?{_BRACED}", r"\n\n### \1\n\n"),
    (rf"\\(?:{_LAYOUT})\b|\\(?:[vh]space\*?|label){_BRACED}", ""),
    (rf"\\begin\{{(?:wrapfigure\}}{_OPTION}{_SKIPPED}|minipage\}}{_OPTION}){_SKIPPED}", "\n\n"),
    (
        rf"\\(?:begin|end)\{{(?:center(?:ing)?|figure|wrapfigure|minipage|table|quote|Input|Output|Interaction)\}}{_OPTION}",
        "\n\n",
    ),
    (rf"\\caption{_BRACED}", r"\n\n\1\n\n"),
    (rf"\\footnote{_BRACED}", r" (\1)"),
    (rf"\\(?:emph|textit|underline){_BRACED}|{_group('it|em')}", _styled("*")),
    (rf"\\(?:textbf|bf){_BRACED}|{_group('bf')}", _styled("**")),
    (rf"\\href{_BRACED}{_BRACED}", r"[\2](\1)"),
    (rf"\\(?:url|mbox|text|textrm|textsc){_BRACED}", r"\1"),
    (rf"(?s)\\begin\{{tabular\}}{_SKIPPED}(.*?)\\end\{{tabular\}}", _table),
    *[(_LISTS, _list)] * 3,
    (r"``|''", '"'),
    (r"`", "'"),
    (r"<<(.*?)>>", r"«\1»"),
    (r'"?---', "—"),
    (r"--", "–"),
    (r"~|\\,", "\u00a0"),
    (r"\\\\(?:\[\w+\])?[ \t]*(?=\n\s*\n|\s*\Z)|\\par\b", "\n\n"),
    (r"\\\\(?:\[\w+\])?\s*|\\newline\b\s*", "\\\\\n"),
    (r"\\ ", " "),
    (rf"\\({'|'.join(_SIGNS)})\b(?:\{{\}})?", lambda found: _SIGNS[found[1]]),
    (r"(?<![a-zA-Z{}\]\\])\{([^{}\\]*)\}", r"\1"),  # a group that is no command's argument
    (r"(?m)^[ \t]+|[ \t]+$", ""),
    (r"\n{3,}", "\n\n"),
    ("\ue012", " "),
)


def _expanded(latex: str) -> str:
    """Macros without arguments, such as `\\maxn`. Each is replaced once, so none can grow without end."""
    defining = re.compile(rf"(?m)^[ \t]*\\(?:(?:re)?newcommand|def)\s*\{{?\\([a-zA-Z]+)\}}?{_BRACED}")
    macros = {name: text for name, text in defining.findall(latex) if 0 < len(text) <= 200}
    latex = defining.sub(lambda found: "" if found[1] in macros else found[0], latex)
    return re.sub(r"\\\\|\\([a-zA-Z]+)(?:\{\})?", lambda found: macros.get(found[1], found[0]), latex)


def markdown_of(latex: str) -> str:
    held: list[str] = []

    def hold(text: str) -> str:
        held.append(text)
        return f"\ue010{len(held) - 1}\ue011"

    def verbatim(found: re.Match[str]) -> str:
        if found["block"]:
            return "\n\n" + hold(f"```\n{found['lines']}\n```") + "\n\n"
        if found["mark"]:
            return hold(code(found["verb"]))
        if tex := found["rows"] or found["display"]:
            tex = re.sub(r"(?<!\\)%.*|\\label\{.*?\}|\\nonumber", "", tex)
            rows = (
                found["rows"]
                and re.search(r"&|\\\\", tex)
                and found["env"][0] != "d"
                and "\\begin" not in tex
            )
            return hold(
                "$$" + " ".join((rf"\begin{{aligned}}{tex}\end{{aligned}}" if rows else tex).split()) + "$$"
            )
        if tex := found["inline"] or found["bracketed"]:
            tex = " ".join(re.sub(r"(?<!\\)%.*\n", "", tex).split())
            around = latex[found.start() - 1 : found.start()] + latex[found.end() : found.end() + 1]
            return hold(
                rf"\({tex}\)" if re.search(r"\d", around) or re.match(r"\d.*\w\w \w\w", tex) else f"${tex}$"
            )
        return "" if found["hidden"] else found[0]

    def typed(found: re.Match[str]) -> str:
        text = found[1] or found[2] or ""
        if "\ue010" in text:
            return text
        text = re.sub(rf"\\({'|'.join(_SIGNS)})\b(?:\{{\}}| )?", lambda sign: _SIGNS[sign[1]], text.strip())
        return hold(code(re.sub(r"\\([^a-zA-Z])|\{\}", r"\1", text.replace("~", " ").replace("&#126;", "~"))))

    latex = _expanded(re.sub("[\ue010-\ue012]", "", latex))
    text = _VERBATIM.sub(verbatim, latex)
    text = re.sub(rf"\\illustration{_SKIPPED}{_BRACED}{_BRACED}", r"\\includegraphics{\1}\n\n\2\n\n", text)
    text = re.sub(_PICTURE, lambda found: "\n\n" + hold(f"![](<{found[1].strip()}>)") + "\n\n", text)
    text = re.sub(rf"\\(?:texttt|tt|t)(?![a-z]){_BRACED}|{_group('tt')}", typed, text)
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text)

    def restored(line: str) -> str:
        bar = r"\|" if line.startswith("| ") else "|"
        return re.sub("\ue010(\\d+)\ue011", lambda found: held[int(found[1])].replace("|", bar), line)

    return "\n".join(map(restored, text.strip().split("\n"))) + "\n"


def bare(latex: str) -> str:
    """Without its title and its comments' words. A `%` that ends a line still joins it to the next."""

    def shown(found: re.Match[str]) -> str:
        hidden = found["hidden"]
        return found[0] if not hidden else "%" * (hidden[0] == "%" and hidden[-1] != "\n")

    return re.sub(rf"\\problemname{_BRACED}", "", _VERBATIM.sub(shown, latex))


def pictures_of(latex: str) -> list[str]:
    return [name.strip() for name in re.findall(_PICTURE, bare(latex))]
