"""A statement's Markdown: CommonMark with tables and formulas. HTML is text, but for its comments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath.index import math_inline_dollar
from mdit_py_plugins.texmath.index import make_block_func, make_inline_func

from setterkit.base.errors import SpecError

INLINE, DISPLAY = "math_inline", ("math_inline_double", "math_block")  # the types of formulas' tokens

_MARK = "\ue000\uf8ff"  # private characters, which find a place of the source again among the tokens
# No formula starts with a number and goes on in words, or ends where '$5 ($n$ times)' would end it.
_PRICE = re.compile(r'\$\d[^$\\]*?(?:[^\W\d_]{2,}\s+[^\W\d_]{2,}|[(\["/–—-]\$)')
_TEX_COMMENT = re.compile(r"(?<!\\)%.*\n")


def _price(state: StateInline, silent: bool) -> bool:
    if not _PRICE.match(state.src, state.pos):
        return False
    state.pending += "" if silent else "$"
    state.pos += 1
    return True


def _formula(name: str, opening: str, closing: str, then: str = "") -> Any:
    start, end = re.escape(opening), re.escape(closing)
    return {"name": name, "tag": opening, "rex": re.compile(f"(?sm){start}((?:(?!{end}).)+){end}{then}")}


def parser() -> MarkdownIt:
    """The plugins' rules, one by one: whole, they drop the text that follows a formula on its line."""
    markdown = MarkdownIt("commonmark", {"html": False, "store_labels": True}).enable("table")
    after_word = {"pre": lambda text, at: not text[:at][-1:].isalnum()}  # a\[i\] is Markdown's own escape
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
