"""The templates, set up so that users' text can only ever be text."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from setterkit.base.visible import visible_lines
from setterkit.check.records import plain_number
from setterkit.report import scales
from setterkit.report.previews import head
from setterkit.workflows.audit.findings import bound_text, counted, listed


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def _shown(value: object) -> object:
    """Escaping stops markup; this shows control and direction characters, and bytes that are not UTF-8."""
    return visible_lines(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _shared(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((k for k, (a, b) in pairs if a != b), min(len(one), len(other)))


def _changed_part(line: str, other: str) -> tuple[str, str, str]:
    """A line in three pieces, of which the first and the last are also the other's."""
    own, theirs = (re.findall(r"\w+|[<>=!]+|.", text) for text in (line, other))
    start = _shared(own, theirs)
    end = len(own) - _shared(own[start:][::-1], theirs[start:][::-1])
    return "".join(own[:start]), "".join(own[start:end]), "".join(own[end:])


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("setterkit.report"),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        size=scales.short_size,
        number=scales.short_number,
        points=lambda score: plain_number(round(score, 2)),
        counted=counted,
        listed=listed,
        head=head,
        changed_part=_changed_part,
        bound_text=bound_text,
    )
    environment.globals.update(scales=scales)
    return environment
