"""A statement as one page of HTML that needs no other file. Formulas stay in TeX."""

from __future__ import annotations

import base64
import mimetypes
from collections.abc import Mapping
from html import escape

from setterkit.statement.markdown import DISPLAY, INLINE, parser


def html_of(markdown: str, title: str, language: str, pictures: Mapping[str, bytes]) -> str:
    reader = parser()
    for name, shape in (INLINE, r"\({}\)"), *((name, r"\[{}\]") for name in DISPLAY):
        reader.add_render_rule(
            name, lambda _, all, at, *__, shape=shape: shape.format(escape(all[at].content))
        )
    tokens = reader.parse(markdown)
    for token in (child for block in tokens for child in block.children or ()):
        if (name := str(token.attrs.get("src"))) in pictures:
            data = base64.b64encode(pictures[name]).decode()
            token.attrs["src"] = f"data:{mimetypes.guess_type(name)[0]};base64,{data}"
    return (
        f'<!DOCTYPE html>\n<html lang="{language}">\n<meta charset="utf-8">\n<title>{escape(title)}</title>\n'
        f"<h1>{escape(title)}</h1>\n{reader.renderer.render(tokens, reader.options, {})}</html>\n"
    )
