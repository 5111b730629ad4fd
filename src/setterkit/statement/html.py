"""Statements as one page of HTML that needs no other file and no script. Formulas are MathML."""

from __future__ import annotations

import base64
import mimetypes
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from xml.etree.ElementTree import tostring

from markdown_it.tree import SyntaxTreeNode

from setterkit.statement.formulas import FormulaError, mathml
from setterkit.statement.markdown import FORMULAS, INLINE, tree_of
from setterkit.statement.record import (
    Statement,
    contents_of,
    figure_of,
    is_samples,
    is_wide,
    titled,
)


def html_of(statement: Statement) -> str:
    """A formula that cannot be set is shown as typed: `require_sound` is the caller's to ask."""
    return _page(statement.title, statement.language, _article(statement, ""))


def booklet_html(statements: Mapping[str, Statement], title: str, subtitle: str = "") -> str:
    for one in statements.values():
        one.require_sound()
    head, *rows = ([escape(cell) for cell in row] for row in contents_of(statements))
    table = _row("th", head) + "".join(
        _row("td", [a, f'<a href="#{a}">{b}</a>', *rest]) for a, b, *rest in rows
    )
    cover = f"<header><h1>{escape(title)}</h1>\n<p>{escape(subtitle)}</p>\n<table>{table}</table></header>\n"
    articles = "".join(_article(one, letter) for letter, one in statements.items())
    return _page(title, next(iter(statements.values())).language, cover + articles)


def _page(title: str, language: str, body: str) -> str:
    style = Path(__file__).with_name("page.css").read_text("utf-8")
    return (
        f'<!DOCTYPE html>\n<html lang="{escape(language)}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style}</style>\n{body}</html>\n"
    )


def _article(statement: Statement, letter: str) -> str:
    facts = "".join(
        f"<div><dt>{escape(key)}</dt><dd>{escape(value)}</dd></div>" for key, value in statement.facts
    )
    return (
        f'<article id="{escape(letter or "problem")}" lang="{escape(statement.language)}">\n'
        f"<h1>{escape(titled(statement, letter))}</h1>\n<dl>{facts}</dl>\n"
        f"{_html(tree_of(statement.text).children, statement)}</article>\n"
    )


def _row(tag: str, cells: Iterable[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>\n"


def _samples(statement: Statement) -> str:
    tables = []
    for number, sample in enumerate(statement.samples, 1):
        heads = [f"{escape(head)} {number}" for head in statement.sample_heads]
        rows = [[f"<pre>\n{escape(side)}</pre>" if side else "" for side in row] for row in sample]
        inside = _row("th", heads) + "".join(_row("td", row) for row in rows)
        if is_wide(sample):
            cells = (pair for row in rows for pair in zip(heads, row, strict=True) if pair[1])
            inside = "".join(_row("th", [head]) + _row("td", [cell]) for head, cell in cells)
        tables.append(f'<table class="sample">{inside}</table>\n')
    return "".join(tables)


def _picture(node: SyntaxTreeNode, statement: Statement) -> str:
    name, text = str(node.attrs["src"]), escape(node.content)
    if (path := statement.pictures.get(name)) is None:
        return text
    kind = mimetypes.guess_type(path.name)[0]
    source = f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    if kind == "application/pdf":
        return f'<object type="{kind}" data="{source}">{text}</object>'
    return f'<img src="{source}" alt="{text}">'


def _html(nodes: Iterable[SyntaxTreeNode], statement: Statement) -> str:
    def render(node: SyntaxTreeNode) -> str:
        kind = node.type
        if is_samples(node):
            return _samples(statement)
        if kind in FORMULAS:
            try:
                return tostring(mathml(node.content, kind != INLINE), "unicode", short_empty_elements=False)
            except FormulaError:
                kind = "code_inline"
        if kind == "image":
            return _picture(node, statement)
        shapes = {"text": "{}", "code_inline": "<code>{}</code>", "softbreak": "\n", "hardbreak": "<br>"}
        shapes |= {"hr": "<hr>\n", "fence": "<pre>\n{}</pre>\n", "code_block": "<pre>\n{}</pre>\n"}
        if kind in shapes:
            return shapes[kind].format(escape(node.content))
        inside = "".join(map(render, node.children))
        if kind == "paragraph" and (shown := figure_of(node)):
            return f"<figure>{inside}<figcaption>{escape(shown.content)}</figcaption></figure>\n"
        if kind == "inline" or node.hidden:
            return inside
        tag = "h2" if node.tag == "h1" else node.tag
        attributes = "".join(f' {key}="{escape(str(value))}"' for key, value in node.attrs.items())
        return f"<{tag}{attributes}>{inside}</{tag}>" + "\n" * node.block

    return "".join(map(render, nodes))
