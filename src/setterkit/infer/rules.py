"""A guess at each value's rule, from what was seen of it."""

from __future__ import annotations

import json
import math
import re
import string
from collections.abc import Mapping
from decimal import Decimal

from setterkit.infer.columns import FEW, LONGEST_INTEGER, Column, Gap
from setterkit.infer.shapes import Place

Names = Mapping[Place, str]  # the earlier integers that a rule may use

FAMILIES = {"a-z": string.ascii_lowercase, "A-Z": string.ascii_uppercase, "0-9": string.digits}


def quoted(text: str) -> str:
    """JSON's strings are YAML's too."""
    return json.dumps(text, ensure_ascii=False)


def plain_or_quoted(text: str) -> str:
    return text if re.fullmatch(r"\w[\w ]*", text, re.ASCII) else quoted(text)


def number_text(value: int | Decimal) -> str:
    text = format(value, "f") if isinstance(value, Decimal) else str(value)
    text = text.rstrip("0").rstrip(".") if "." in text else text
    round_number = re.fullmatch(r"(-?[1-9]|-?[1-9][1-9])(0{4,})", text)
    return f"{round_number[1]}e{len(round_number[2])}" if round_number else text


def span_text(low: int | Decimal, high: int | Decimal) -> str:
    return f"{number_text(low)}..{number_text(high)}"


def _span_or_one(low: int, high: int) -> str:
    return span_text(low, high) if low < high else str(high)


def is_integer(column: Column, names: Names) -> bool:
    """Digits are a string instead where their number is an earlier value, or where they are many 0s
    and 1s.
    """
    longest = max(column.lengths, default=0)
    if not column.integers or longest > LONGEST_INTEGER:
        return False
    binary = column.chars <= {"0", "1"}
    if binary and longest >= 5 and any(token.count("1") > 2 for token in column.few):
        return False
    tied = length_tie(column, names) is not None and "-" not in column.chars
    return not (
        tied and longest > 1 and (binary or len(column.lengths) > 2 or (longest >= 3 and column.count >= 3))
    )


def upper_bound(column: Column, names: Names) -> tuple[Place, int] | None:
    """The earlier value V, and 0 or -1, such that `V + that` bounds the column more closely than a
    constant.
    """
    integers = isinstance(column.low, int) and isinstance(column.high, int)
    low, high = column.low or 0, column.high or 0
    if not integers or low < 0 or high < 2 or column.count < 3:
        return None
    best: tuple[float, Place, int] | None = None
    for place, gap in column.value_gaps.items():
        if place not in names or gap.most > 0:
            continue
        # How much likelier the values are, if they are drawn up to V rather than up to their greatest.
        gain = column.count * math.log(high + 1) - gap.logs
        reached = gain > -1 and (gap.most == 0 or (gap.most == -1 and low == 0))
        if (gain > 1 or reached or 4 * high >= 3 * gap.largest) and (best is None or gain > best[0]):
            best = gain, place, -1 if low == 0 and gap.most < 0 else 0
    return best and best[1:]


def integer_rule(column: Column, names: Names, relative: bool, low: str | None = None) -> str:
    assert column.low is not None and column.high is not None
    if relative and (bound := upper_bound(column, names)):
        return f"{low or min(column.low, 1)}..{names[bound[0]]}{'-1' * (bound[1] < 0)}"
    span = f"{low or number_text(column.low)}..{number_text(column.high)}"
    if relative and column.step >= 5 and len(column.few) >= 4 and column.step ** (len(column.few) - 1) > 1e4:
        step = next((power for power in (1000, 100, 10) if column.step % power == 0), column.step)
        return f"{{range: {span}, multiple_of: {step}}}"
    return span


def other_rule(column: Column, names: Names) -> str:
    """For a column that `is_integer` refuses."""
    shortest, longest = min(column.lengths), max(column.lengths)
    tie = length_tie(column, names)
    if column.decimals and not column.integers and column.low is not None and column.high is not None:
        places = _span_or_one(min(column.places), max(column.places))
        return f"{{range: {span_text(column.low, column.high)}, decimals: {places}}}"
    if column.integers and longest > LONGEST_INTEGER and not tie and not column.chars <= {"0", "1"}:
        signed = "-" in column.chars
        return f"{{digits: {span_text(max(1, shortest - signed), longest)}{', signed: true' * signed}}}"
    if column.numbers and "." in column.chars and not tie and len(column.masks) > 1:
        # Numbers, but with a -0.0 or a 01.5 among them, which a decimal's rule refuses.
        return f"{{pattern: '-?[0-9]+(\\.[0-9]+)?', length: {span_text(shortest, longest)}}}"
    mask = min(column.masks)
    if len(column.masks) == 1 and "0" in mask and mask.strip("0") and longest <= 30 and not tie:
        pattern = re.sub(
            r"0+|.", lambda m: f"[0-9]{{{len(m[0])}}}" if m[0][0] == "0" else re.escape(m[0]), mask
        )
        return f"{{pattern: {quoted(pattern)}}}"
    wordy = longest > 1 and all(map(str.isalpha, column.few)) and len(column.chars) > 3
    if wordy and not tie and 1 < len(column.few) <= min(FEW, column.count / 3):
        return f"{{one_of: [{', '.join(map(plain_or_quoted, sorted(column.few)))}]}}"
    length = tie or _span_or_one(shortest, longest)
    return f"{{chars: {quoted(alphabet_text(column.chars))}, length: {length}}}"


def length_tie(column: Column, names: Names) -> str | None:
    def rank(item: tuple[Place, Gap]) -> tuple[int, int, int]:
        return abs(item[1].most), -item[0].node, -item[0].position

    for place, gap in sorted(column.length_gaps.items(), key=rank):
        if place in names and gap.least == gap.most and gap.largest > 1:
            varied = gap.smallest < gap.largest
            if gap.most == 0 or (abs(gap.most) == 1 and varied):
                return f"{names[place]}{gap.most:+}" if gap.most else names[place]
    return None


def alphabet_text(chars: set[str]) -> str:
    """Seven or more of a family stand for all of it."""
    rest, text = set(chars), ""
    for family, members in FAMILIES.items():
        if len(rest & set(members)) >= 7:
            rest -= set(members)
            text += family
    return text + "".join(sorted(rest - {"-"})) + "-" * ("-" in rest)
