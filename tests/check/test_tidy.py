import io
import random
import re
from contextlib import ExitStack

from setterkit.check import source
from setterkit.check.rules import ALLOW
from setterkit.check.tidy import ANSWER_FORM, write_tidy


def tidy(data, mend):
    with ExitStack() as stack:
        file = io.BytesIO()
        write_tidy(source.open_text(data, stack), mend, file)
        return file.read()


def test_an_answer_loses_its_marks_and_line_ends_but_keeps_its_spaces():
    assert tidy(b"\xef\xbb\xbfa \r\n\r\r\n b\rc", ANSWER_FORM) == b"a \n\n b\nc\n"
    assert tidy(b"", ANSWER_FORM) == b""


def test_each_option_mends_its_own_flaw_at_any_block_size(monkeypatch):
    for seed in range(1500):
        rng = random.Random(seed)
        data = expected = b"a" + b"".join(
            rng.choices([b"a", b" ", b"\t", b"\n", b"\r\n"], k=rng.randint(0, 10))
        )
        mend = {option for option in ALLOW if rng.random() < 0.5}
        for option, pattern, replacement in (
            ("trailing-blank-lines", rb"\n\s*\Z", b"\n"),
            ("crlf", rb"\r\n", b"\n"),
            ("trailing-spaces", rb"[ \t]+(?=\r?\n|\Z)", b""),
            ("missing-final-newline", rb"(?<!\n)\Z", b"\n"),
        ):
            expected = re.sub(pattern, replacement, expected) if option in mend else expected
        monkeypatch.setattr(source, "BLOCK", rng.randint(1, 6))
        assert tidy(data, mend) == expected, (data, mend)
