"""The numbers and words in a program's source, which the search tries in its inputs."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from setterkit.execute.probe.python.mutants import folded, parse, working_nodes
from setterkit.search.sketch import Vocabulary

_NUMBER = r"(?<![\w.])(?:0[xX][\da-fA-F_']+|\$[\da-fA-F]+|\d[\d_']*(?:\.\d+)?(?:[eE]\+?\d\d?)?)\w*"
_SUM = rf"(?P<number>{_NUMBER})(?:\s*(?P<sign>[-+*]|<<|shl)\s*(?P<other>{_NUMBER}))?"
_C_LIKE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|#\s*(?:include|pragma)[^\n]*|"(?P<text>(?:\\.|[^"\\\n])*)"|'(?P<letter>[^'\\])'|"""
    + _SUM,
    re.DOTALL,
)
_PASCAL = re.compile(r"//[^\n]*|\{.*?\}|\(\*.*?\*\)|'(?P<text>[^'\n]*)'|" + _SUM, re.DOTALL)


def python_vocabulary(source: str) -> Vocabulary:
    def constants() -> Iterator[int | str]:
        for node in working_nodes(parse(source)):
            if (value := folded(node)) is not None:
                yield value
            elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
                yield node.value if isinstance(node.value, str) else node.value.decode("latin-1")

    return _vocabulary(constants())


def scanned_vocabulary(source: str, language: str) -> Vocabulary:
    """Literals look alike in C, C++, Java, Rust and their kin, so they need no parser."""

    def constants() -> Iterator[int | str]:
        for found in (_PASCAL if language in ("pascal", "delphi") else _C_LIKE).finditer(source):
            if text := found["text"] or found.groupdict().get("letter"):
                yield re.sub(r"\\.|%[\d.]*l*[a-z]|\{[^}]*\}", " ", text).strip()  # escapes and formats
            elif found["number"]:
                a, b = _number(found["number"]), _number(found["other"] or "0")
                sums = {"+": a + b, "-": a - b, "*": a * b}
                yield sums.get(found["sign"] or "+", a << min(b, 200))

    return _vocabulary(constants())


def _number(word: str) -> int:
    word = re.sub(r"[iu]\d+$|['_]", "", word.lower()).replace("$", "0x")
    if based := re.match(r"0x[\da-f]+|0b[01]+", word):
        return int(based[0], 0)
    decimal = re.match(r"\d{1,60}(\.\d{1,60})?(e\+?\d\d?)?", word)
    return int(Fraction(decimal[0])) if decimal else 0


def _vocabulary(constants: Iterable[int | str]) -> Vocabulary:
    every = list(constants)
    numbers = (value for value in every if isinstance(value, int) and abs(value) > 2)
    texts = (value for value in every if isinstance(value, str) and 0 < len(value) < 200)
    words = (word for text in texts for word in (text, *text.split()))
    return Vocabulary(tuple(dict.fromkeys(numbers)), tuple(dict.fromkeys(words)))
