import re

import pytest

from setterkit.check.rules import Rules
from setterkit.exchange.programs import Kit, validator_script
from setterkit.kinds.table import KINDS
from setterkit.loader.problem import parse_spec


@pytest.mark.parametrize(
    ("rule", "carried"),
    [
        ("1..9", {"Integer"}),
        ("{range: 0..1, decimals: 2}", {"DecimalNumber"}),
        ("{digits: 1..99}", {"LongInteger"}),
        ("{chars: ab, length: 3}", {"String"}),
        ("{one_of: [a, b]}", {"String", "Word"}),
    ],
)
def test_a_validator_carries_only_the_kinds_that_it_reads(rule, carried):
    spec = parse_spec(f"input: [x]\nvalues: {{x: {rule}}}".encode())
    text = validator_script(Kit(spec, Rules()), 0, 1).data.decode()
    assert set(re.findall(r"^class (\w+)", text, re.MULTILINE)) & {kind.__name__ for kind in KINDS} == carried
    assert "def widest" not in text
