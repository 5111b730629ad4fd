"""A new kind is a class, an entry in the table and its key in the schema; every engine then handles it."""

import copy
import re

import pytest

from setterkit.base.errors import SpecError
from setterkit.columns.convert import table_of
from setterkit.columns.format import format_table
from setterkit.generate.draw.attempts import draw
from setterkit.kinds.string import String
from setterkit.kinds.table import KINDS
from setterkit.loader import rules, yamlfile
from setterkit.loader.problem import parse_spec
from setterkit.model.expr import Const
from setterkit.model.kind import Flaw, Kind
from setterkit.model.values import format_values
from setterkit.model.words import rule_text
from setterkit.shrink.reduce import shrink
from setterkit.validate.api import read_values, validate


class Clock(Kind):
    """`{clock: 08:00..17:30}`: a time of day, which expressions see as minutes."""

    sort, noun, keys = "integer", "a time of day", ("clock", "multiple_of")

    @classmethod
    def widest(cls, entry):
        return cls(Const(0), Const(24 * 60 - 1)) if "clock" in entry else None

    def restated(self, entry):
        ends = [self.convert(end) for end in entry.get("clock", "00:00..23:59").split("..")]
        return {**entry, "range": f"{ends[0]}..{ends[-1]}"}

    def describe(self, say):
        return f"a time from {self.write(self.low.value)} to {self.write(self.high.value)}"

    def read(self, text):
        match = re.fullmatch("([01][0-9]|2[0-3]):([0-5][0-9])", text)
        return match and 60 * int(match[1]) + int(match[2])

    def write(self, value):
        return f"{value // 60:02}:{value % 60:02}"

    def convert(self, value):
        if (minutes := value if isinstance(value, int) else self.read(value)) is None:
            raise ValueError("write it as hh:mm")
        return minutes

    def diagnose(self, text):
        if self.read("0" + text) is None:
            return [Flaw("not-a-number", 0, "expected hh:mm")], None
        return [Flaw("number-form", 0, "an hour has two digits", f"write 0{text}")], "0" + text


class Ticket(String):
    """`{ticket: 4}`: so many digits, whose sum is even. The terms cannot say that, so engines must ask."""

    noun, keys = "a ticket", ("ticket",)

    @classmethod
    def widest(cls, entry):
        return cls(Const(1)) if "ticket" in entry else None

    def restated(self, entry):
        return {"chars": "0-9", "length": entry["ticket"]}

    def misfit(self, value):
        return Flaw("pattern", 0, "its digits have an odd sum") if sum(map(int, value)) % 2 else None


TIMETABLE = """
input:
  - n code
  - gong[2]
  - repeat: n
    line: start end
values:
  n: 1..300
  code: {ticket: 4}
  gong start end: {clock: "08:00..17:30", multiple_of: 5}
require: [start < end]
subtasks:
  morning: {points: 40, values: {end: {clock: "08:00..12:00"}}}
"""


@pytest.fixture
def spec(monkeypatch):
    checker = yamlfile._validator("problem")
    schema = copy.deepcopy(checker.schema)
    schema["$defs"]["values"]["additionalProperties"]["properties"].update(clock={}, ticket={})
    monkeypatch.setattr(yamlfile, "_validator", lambda name: type(checker)(schema))
    monkeypatch.setattr(rules, "KINDS", [Clock, Ticket, *KINDS])
    return parse_spec(TIMETABLE.encode())


def timetable(last="09:00 10:30", code="1230"):
    return (f"200 {code}\n08:00 17:30\n" + "08:05 11:00\n" * 199 + last + "\n").encode()


def test_it_loads_and_says_itself_in_words(spec):
    assert rule_text(spec.input, 2) == "a time from 08:00 to 17:30"
    with pytest.raises(SpecError, match="'gong' is a time of day: write it as hh:mm"):
        parse_spec(TIMETABLE.replace("17:30", "5pm").encode())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (timetable(), None),
        (timetable("09:00 17:30"), None),
        (timetable("9:00 10:30"), "an hour has two digits"),
        (timetable("540 630"), "expected hh:mm"),
        (timetable("07:55 10:30"), "found 07:55; expected a time from 08:00 to 17:30"),
        (timetable("10:30 10:30"), "'start < end' does not hold"),
        (timetable(code="1231"), "its digits have an odd sum"),
    ],
    ids=range(7),
)
def test_both_paths_give_its_verdict(spec, data, message):
    plain = validate(spec, data, fast=False)
    assert plain == validate(spec, data, fast=True)
    assert message in plain.problems[0].message if message else plain.ok
    assert message or ("morning" in plain.subtasks) == (b"09:00 17:30" not in data)


def test_the_fast_path_asks_it_of_each_value(spec):
    tickets = parse_spec(b"input: [n, 'a[n]']\nvalues: {n: 1..300, a: {ticket: 2}}")
    for last, ok in ((b"13", True), (b"12", False)):
        assert validate(tickets, b"300\n" + b"11 " * 299 + last + b"\n", fast=True).ok == ok


def test_both_writers_use_its_notation(spec):
    values = read_values(spec.input, timetable())
    assert (values.gong, values.end[-1]) == ([480, 1050], 630)
    assert format_values(spec.input, values) == format_table(table_of(spec.input, values)) == timetable()


def test_it_is_generated_up_to_its_bounds(spec):
    drawn = [draw(spec.input, seed, "full").data for seed in range(6)]
    assert all(validate(spec, data, fast=False).ok for data in drawn)
    assert {b"08:00", b"17:30"} <= set(b"".join(drawn).split())


def test_it_shrinks(spec):
    def fails(data):
        values = read_values(spec.input, data)
        return any(end - start == 90 for start, end in zip(values.start, values.end, strict=True))

    assert shrink(spec.input, timetable(), fails).data == b"1 0000\n08:00 08:00\n08:00 09:30\n"
