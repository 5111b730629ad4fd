import json
from hashlib import sha256

import pytest

from setterkit.loader.meaning import input_meaning, source_meaning
from setterkit.loader.yamlfile import load_yaml


def meaning(text):
    return input_meaning(load_yaml(f"input: [a b]\n{text}".encode(), "p.yaml", "problem").data, ())


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("values: {a b: 1..2e5}", "values: {b: {range: 1..200000}, a: 1 .. 2*10^5}", True),
        ("require: [a<b, a+b <= 1e3]", "require:\n  - a + b <= 1000\n  - a < b", True),
        ("require: a < b", "require: [a < b]", True),
        ("require: a < b", "require: a <= b", False),
        ("values: {a: 1..5, b: 1..6}", "values: {a: 1..6, b: 1..5}", False),
        ("values: {a: {chars: 'x y', length: 1}}", "values: {a: {chars: xy, length: 1}}", False),
        ("require: count(a, ' ') > 0", "require: count(a, '') > 0", False),
    ],
)
def test_a_description(first, second, same):
    assert (meaning(first) == meaning(second)) is same


@pytest.mark.parametrize(
    ("name", "first", "second", "same"),
    [
        ("g.py", "f(0x10, 'a')", '"""Doc."""\nf(\n  16,\n  u"a",\n)  # note', True),
        ("g.py", "f(1)", "f(True)", False),
        ("g.py", "f(0)", "f(None)", False),
        ("g.py", "if a:\n  b\n  c", "if a:\n  b\nc", False),
        ("g.cpp", "int a=1; // one", "/* one */ int a = 1;", True),
        ("g.cpp", 'puts("a // b");', 'puts("a // c");', False),
        ("g.sh", "echo a//b", "echo a//c", False),
    ],
)
def test_a_source(name, first, second, same):
    assert (source_meaning(name, first.encode()) == source_meaning(name, second.encode())) is same


def test_every_python_finds_the_same_meaning():
    source = b"class A:\n  def f(self, *a, k=2.5):\n    return f'{a!r:>{k}} {k:{k}}{k:}' 'x', {**a, 1: b''}\n"
    text = json.dumps(source_meaning("g.py", source), sort_keys=True)
    assert sha256(text.encode()).hexdigest()[:12] == "244314801c44"
