import pytest

from setterkit.loader.problem import parse_spec
from setterkit.validate.api import validate
from setterkit.validate.plain.reader import PlainReader

DESCRIPTION = """input: [n, {repeat: n, line: 'k items[k]'}]
values: {n k: 1..5, items: {range: 0..9, decimals: 1}}
check: p.py:rule
"""


@pytest.fixture
def judged(tk, write):
    def call(body, description=DESCRIPTION):
        write("validators/p.yaml", description)
        write("validators/p.py", f"from decimal import Decimal\ndef rule(values):\n    {body}\n")
        return tk("validate", "p", write("1.in", "2\n1 0.5\n2 1.0 2.5\n"), "--json")

    return call


def test_values_are_typed_and_nested(judged):
    assert judged("return values.k == [1, 2] and values.items[1] == [1, Decimal('2.5')]").code == 0


@pytest.mark.parametrize(
    ("body", "line", "column"),
    [
        ("values.reject('no', 'items', 1, 1)", 3, 7),
        ("values.reject('no', 'k', 0)", 2, 1),
        ("return False", 1, 1),
        ("assert 0", 1, 1),
    ],
)
def test_a_rejection_has_its_place(judged, body, line, column):
    (fault,) = judged(body).json["files"][0]["problems"]
    assert (fault["code"], fault["line"], fault["column"]) == ("check", line, column)


@pytest.mark.parametrize(
    ("body", "readings", "place"),
    [
        ("return values.k == [1, 2]", 1, None),
        ("values.reject('no', 'items', 1, 1)", 1, (3, 7)),
        ("return values['ite' + 'ms'][1][1] == 2.5 and values[chr(110)] == 2", 2, None),
        ("values.reject('no', chr(107), 1)", 2, (3, 1)),
    ],
)
def test_a_large_input_is_read_again_only_for_a_name_that_the_code_hides(
    judged, body, readings, place, monkeypatch
):
    held, read = [], PlainReader.read
    monkeypatch.setattr("setterkit.validate.guarantees._SMALL", 0)
    monkeypatch.setattr(PlainReader, "read", lambda self: held.append(len(self.held)) or read(self))
    faults = judged(body).json["files"][0]["problems"]
    assert [(fault["line"], fault["column"]) for fault in faults] == [place] * bool(place)
    assert (len(held), held[0]) == (readings, 2 - readings)


def test_a_print_stays_out_of_the_results(judged):
    result = judged("print('inside')\nprint('outside')")
    assert (result.json["ok"], result.err.split()) == (True, ["outside", "inside"])


def test_a_subtask_in_code(judged):
    description = DESCRIPTION.replace("check: p.py:rule", "subtasks: {some: {check: p.py:rule}, all: {}}")
    assert judged("return values.n == 1", description).json["files"][0]["subtasks"] == ["all"]


@pytest.mark.parametrize(
    ("body", "description", "code", "words"),
    [
        ("return values.m", DESCRIPTION, 3, "validators/p.py:3: rule failed: AttributeError"),
        ("values.reject('no', 'k', 7)", DESCRIPTION, 3, "no such value"),
        ("return (", DESCRIPTION, 2, "validators/p.py:3: SyntaxError"),
        ("pass", DESCRIPTION.replace(":rule", ":rules"), 2, "did you mean 'rule'"),
        (
            "pass",
            DESCRIPTION.replace("check: p.py:rule", ""),
            2,
            "validators/p.py:1: 'p' does not use this file",
        ),
    ],
)
def test_a_fault_of_the_code_is_no_verdict(judged, body, description, code, words):
    result = judged(body, description)
    assert (result.code, words in result.err) == (code, True), result.err


def test_an_endless_hook_is_stopped(judged, monkeypatch):
    monkeypatch.setattr("setterkit.jury.guarantees.HOOK_SECONDS", 0.05)
    result = judged("while values.n: abs(1)")
    assert (result.code, "validators/p.py:3: rule was stopped" in result.err) == (3, True)


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize(
    "view",
    [
        lambda v: {"n": v.n, "a": v["a"]},
        lambda v: dict(v),
        lambda v: {**v},
        lambda v: dict(v.items()),
        lambda v: {"n": v.get("n"), "a": v.copy()["a"]},
        lambda v: v | {},
        lambda v: v,
    ],
)
def test_a_large_inputs_values_are_there_however_they_are_asked_for(view, fast, monkeypatch):
    monkeypatch.setattr("setterkit.validate.guarantees._SMALL", 100)
    spec = parse_spec(b"input: [n, 'a[n]']\nvalues: {n a: 0..2000}\ncheck: p.py:rule")
    numbers, seen = list(range(2000)), []
    data = f"2000\n{' '.join(map(str, numbers))}\n".encode()
    assert validate(spec, data, lambda hook: lambda values: seen.append(view(values)), fast).ok
    assert seen == [{"n": 2000, "a": numbers}]
