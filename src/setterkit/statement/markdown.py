"""A statement's Markdown: CommonMark with tables and formulas. HTML is text, but for its comments."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath.index import math_inline_dollar
from mdit_py_plugins.texmath.index import make_block_func, make_inline_func

from setterkit.base.errors import SpecError

INLINE, DISPLAY = "math_inline", ("math_inline_double", "math_block")  # the types of formulas' tokens
FORMULAS, CODE = (INLINE, *DISPLAY), ("fence", "code_block", "code_inline")

_MARK = "\ue000\uf8ff"  # private characters, which find a place of the source again among the tokens
# No formula starts with a number and goes on in words, or ends where '$5 ($n$ times)' would end it.
_PRICE = re.compile(r'\$\d[^$\\]*?(?:[^\W\d_]{2,}\s+[^\W\d_]{2,}|[(\["/–—-]\$)')
_MOST_COMMENTS = 100
_TEX_COMMENT = re.compile(r"(?<!\\)%.*\n")


def _price(state: StateInline, silent: bool) -> bool:
    if not _PRICE.match(state.src, state.pos):
        return False
    state.pending += "" if silent else "$"
    state.pos += 1
    return True


def _formula(name: str, opening: str, closing: str, then: str = "") -> Any:
    start, end = re.escape(opening), re.escape(closing)
    return {
        "name": name,
        "tag": opening,
        "rex": re.compile(f"(?sm){start}((?:(?!{end}).){{1,5000}}){end}{then}"),
    }


@cache
def parser() -> MarkdownIt:
    """The plugins' rules, one by one: whole, they drop the text that follows a formula on its line."""
    markdown = MarkdownIt("commonmark", {"html": False, "store_labels": True}).enable("table")
    after_word = {"pre": lambda text, at: not text[at - 1 : at].isalnum()}  # a\[i\] is Markdown's own escape
    for rule in (
        _price,
        math_inline_dollar(allow_space=False, allow_digits=False, allow_double=True),
        make_inline_func(_formula("math_inline", r"\(", r"\)")),
        make_inline_func(_formula("math_inline_double", r"\[", r"\]") | after_word),
    ):
        markdown.inline.ruler.before("escape", "math", rule)
    for ends in ("$$", "$$"), (r"\[", r"\]"):
        block = make_block_func(_formula("math_block", *ends, "[ \t]*$") | {"post": lambda text, at: True})
        markdown.block.ruler.before("fence", "math", block, {"alt": ["paragraph"]})
    return markdown


def _tokens(text: str, found: dict[str, Any] | None = None) -> Iterator[Token]:
    for token in parser().parse(text, found):
        yield from token.children or [token]


def without_comments(source: str, shown: str) -> str:
    """What contestants may see. Only code between backticks can show a comment."""
    if source.count("<!--") > _MOST_COMMENTS:  # each costs a parse
        raise SpecError(f"a statement has at most {_MOST_COMMENTS} comments", shown)
    text, at = "", 0
    for found in re.finditer(r"(?<!\\)<!--", source):
        marked = text + source[at : found.end()] + _MARK + source[found.end() :]
        code = (token.content for token in _tokens(marked) if token.type in ("fence", "code_inline"))
        if found.start() >= at and _MARK not in "".join(code):
            text += source[at : found.start()]
            if (at := source.find("-->", found.start() + 2) + 3) < 3:
                line = source.count("\n", 0, found.start()) + 1
                raise SpecError("this comment never ends", shown, line, "close it with -->")
    text += source[at:]
    # `[//]: # (text)` is a comment too: the definition of a link that nothing uses.
    links: dict[str, Any] = {}
    tokens, lines = list(_tokens(text, links)), text.split("\n")
    used = {token.meta.get("label") for token in tokens}
    unused = [link for label, link in links.get("references", {}).items() if label not in used]
    hidden = {line for link in (*unused, *links.get("duplicate_refs", ())) for line in range(*link["map"])}
    text = "\n".join(line for number, line in enumerate(lines) if number not in hidden)
    for token in tokens:
        for comment in _TEX_COMMENT.findall(token.content) if token.type in DISPLAY else ():
            text = text.replace(comment, "\n")
    return text


def with_brackets(text: str) -> str:
    """Each `$x$` as `\\(x\\)`, for a site on which single dollars are text."""
    at = 0
    for token in _tokens(text):
        if token.type in ("fence", "code_inline", *DISPLAY):
            at = max(at, text.find(token.content, at) + len(token.content))
        elif token.markup == "$" and (start := text.find(f"${token.content}$", at)) >= 0:
            at = start + len(token.content) + 2
            text = f"{text[:start]}\\({token.content}\\){text[at:]}"
    return text


def pictures_in(text: str) -> set[str]:
    return {str(token.attrs["src"]) for token in _tokens(text) if token.type == "image"}


def tree_of(text: str) -> SyntaxTreeNode:
    return SyntaxTreeNode(parser().parse(text))


def formulas_in(text: str) -> Iterator[tuple[str, bool]]:
    """Each with whether it has a line of its own."""
    return ((token.content, token.type != INLINE) for token in _tokens(text) if token.type in FORMULAS)


def prose_in(text: str) -> list[str]:
    return [token.content for token in _tokens(text) if token.type == "text"]


def headings_in(text: str) -> list[tuple[str, int, int, int]]:
    """Each with its level, its first line, and the line after it; from 0."""
    nodes = (node for node in tree_of(text).children if node.type == "heading")
    return [(node.children[0].content, int(node.tag[1]), *(node.map or (0, 0))) for node in nodes]


def replaced(text: str, pattern: re.Pattern[str], by: Callable[[re.Match[str], bool], str]) -> str:
    """Outside code. `by` is told whether the match stands in a formula."""
    numbers = itertools.count()
    marked = pattern.sub(lambda found: f"{found[0][:2]}{_MARK}{next(numbers)}{_MARK}{found[0][2:]}", text)
    types = {
        int(number): token.type
        for token in _tokens(marked)
        for number in re.findall(rf"{_MARK}(\d+){_MARK}", token.content)
    }
    places = (types.get(number, "text") for number in itertools.count())
    return pattern.sub(
        lambda found: found[0] if (at := next(places)) in CODE else by(found, at in FORMULAS), text
    )


def code(text: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def plain(text: str) -> str:
    """Markdown that shows this very text."""
    return re.sub(r"[\\`*_$<&#]|(?<=\])\(", lambda found: f"&#{ord(found[0])};", text)
