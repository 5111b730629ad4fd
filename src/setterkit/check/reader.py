"""What a checker in Python reads the output and the answer with. A fault in either becomes a verdict."""

from __future__ import annotations

import io
import pickle
import re
from decimal import Decimal
from typing import IO, NoReturn, Union

from setterkit.base.visible import visible
from setterkit.check.modes.floats import PLAIN, SCIENTIFIC
from setterkit.check.places import decoded, excerpt
from setterkit.check.records import FIRST, CheckResult, Role, Turn, asking_for
from setterkit.check.source import Text

LONGEST = 1 << 24  # bytes in a token or a line
_BLOCK = 1 << 16
_CONTEXT = 200  # bytes kept before the reading place, for an excerpt
_INTEGER = re.compile(rb"0|-?[1-9]\d*")
_TOKEN = re.compile(rb"\s*(\S*)")
_LINE = re.compile(rb"([^\n]*)")

# Inside `Reader` the usual names are its methods.
Int = int
Float = float
Bound = Union[int, float, Decimal, None]  # noqa: UP007


class Rejected(BaseException):
    """Ends a check with a verdict. Not an `Exception`, so a checker's own handler cannot swallow it."""

    def __init__(self, result: CheckResult) -> None:
        super().__init__(result)
        self.result = result


class Reader:
    """Tokens and lines of the contestant's output (a fault is `WA`) or the jury's answer (`FAIL`).

    It waits for no byte beyond the one that ends a token, so it can read a dialogue from a pipe.
    """

    def __init__(
        self, source: bytes | IO[bytes], role: Role = "output", scientific: bool = False, turn: Turn = FIRST
    ) -> None:
        self._turn, self.pass_number = turn, turn.number
        self.kept = pickle.loads(dict(turn.notes)["kept"]) if turn.notes else None
        stream = io.BytesIO(source) if isinstance(source, bytes) else source
        self._more = getattr(stream, "read1", stream.read)
        self._role = role
        self._number = SCIENTIFIC if scientific or role != "output" else PLAIN
        self._data = b""
        self._at = 0  # the next byte to read
        self._last = 0  # the start of what was read last
        self._line, self._column = 1, 1  # of the first byte of `_data`
        self._in_line = False  # a token of this line has been read

    def int(self, low: Bound = None, high: Bound = None, name: str = "") -> Int:
        """An integer, written with no '+' and no leading zeros."""
        token = self._token("an integer", name)
        if not _INTEGER.fullmatch(token):
            self._unexpected("an integer", name, token)
        if len(token) > 4000:  # Python would refuse it, or take quadratic time
            self._unexpected("an integer of at most 4000 digits", name, token)
        value = Int(token)
        if (low is not None and value < low) or (high is not None and value > high):
            self._unexpected(f"an integer {_range(low, high)}", name, token)
        return value

    def ints(self, count: Int, low: Bound = None, high: Bound = None, name: str = "") -> list[Int]:
        return [self.int(low, high, name and f"{name}[{index + 1}]") for index in range(count)]

    def decimal(self, low: Bound = None, high: Bound = None, name: str = "") -> Decimal:
        """A plain decimal number, exactly. Never NaN or infinite."""
        token = self._token("a number", name)
        if len(token) > 4000 or not self._number.fullmatch(token):
            self._unexpected("a plain decimal number", name, token)
        value = Decimal(token.decode())
        if value.adjusted() > 300:
            self._unexpected("a number below 1e301", name, token)
        least, most = (Decimal(repr(bound)) if isinstance(bound, Float) else bound for bound in (low, high))
        if (least is not None and value < least) or (most is not None and value > most):
            self._unexpected(f"a number {_range(low, high)}", name, token)
        return value

    def float(self, low: Bound = None, high: Bound = None, name: str = "") -> Float:
        return Float(self.decimal(low, high, name))

    def floats(self, count: Int, low: Bound = None, high: Bound = None, name: str = "") -> list[Float]:
        return [self.float(low, high, name and f"{name}[{index + 1}]") for index in range(count)]

    def word(self, *choices: str, name: str = "", ignore_case: bool = False) -> str:
        """Any token, or one of the choices; then it is returned as the choice is written."""
        what = " or ".join(f"'{visible(choice)}'" for choice in choices[:8]) or "a token"
        token = self._token(what, name)
        text = self._text(token, name)
        for choice in choices:
            if choice == text or (ignore_case and choice.casefold() == text.casefold()):
                return choice
        return self._unexpected(what, name, token) if choices else text

    def line(self, name: str = "") -> str:
        """The rest of this line, or the next line if only spaces are left. Without its LF or CRLF."""
        if self._in_line:
            self._scan(_LINE)
            if self._data[self._last : self._at].strip():
                return self._text(self._end_line().lstrip(), name)
            self._end_line()
        self._scan(_LINE)
        if self._last == len(self._data):
            self._fail("too-short", _named(name, f"expected a line, but the {self._role} ends"))
        return self._text(self._end_line(), name)

    def peek(self) -> str:
        """The next token, which stays unread; '' at the end."""
        token = self._look()
        return token.decode(errors="replace")

    def at_end(self) -> bool:
        """Only whitespace is left."""
        return not self._look()

    def end(self) -> None:
        if token := self._scan(_TOKEN):
            self._fail("too-long", f"expected the end of the {self._role}, found '{visible(token, 24)}'")

    def reject(self, message: str = "the checker rejects this") -> NoReturn:
        """Ends the check, at the place of what was read last."""
        self._fail("rejected", visible(str(message), 500))

    @property
    def subtask(self) -> str:
        if self._turn.subtask is None:
            raise ValueError("the subtask is known only with 'per_subtask: true' in the checker's YAML")
        return self._turn.subtask

    def next_pass(self, input: str | bytes = "", keep: object = None) -> NoReturn:
        """Accepts this pass. The solution starts anew on `input`; the next call finds `keep` in `kept`."""
        data = input if isinstance(input, bytes) else input.encode()
        raise Rejected(asking_for(self._turn.then(data, {"kept": pickle.dumps(keep)})))

    def _token(self, what: str, name: str) -> bytes:
        token = self._scan(_TOKEN)
        if not token:
            self._fail("too-short", _named(name, f"expected {what}, but the {self._role} ends"))
        self._in_line = True
        return token

    def _look(self) -> bytes:
        """The next token. The whitespace before it stays unread too, up to `LONGEST` bytes."""
        while True:
            found = _TOKEN.match(self._data, self._at)
            assert found
            if found.end() < len(self._data) or len(found[1]) > LONGEST:
                return found[1]
            if found.start(1) - self._at > LONGEST:
                self._at = self._last = found.start(1)
            if not self._fill():
                return found[1]

    def _scan(self, pattern: re.Pattern[bytes]) -> bytes:
        """Reads the pattern's group, whole."""
        while True:
            found = pattern.match(self._data, self._at)
            assert found
            self._at = self._last = found.start(1)
            if found.end() - self._at > LONGEST:
                self._fail("too-long", f"found a token or line of more than {LONGEST:,} bytes")
            if found.end() < len(self._data) or not self._fill():
                self._at += len(found[1])
                return found[1]

    def _fill(self) -> bool:
        # Reading as much again as is held keeps the rescanning of a long token linear.
        more = self._more(max(_BLOCK, len(self._data)))
        if more:
            cut = max(0, self._last - _CONTEXT)
            while cut and 0x80 <= self._data[cut] < 0xC0 and self._last - cut < _CONTEXT + 3:
                cut -= 1
            self._line, self._column = self._place(cut)
            self._data, self._at, self._last = self._data[cut:] + more, self._at - cut, self._last - cut
        return bool(more)

    def _end_line(self) -> bytes:
        line = self._data[self._last : self._at]
        self._at, self._in_line = min(self._at + 1, len(self._data)), False
        return line.removesuffix(b"\r")

    def _text(self, data: bytes, name: str) -> str:
        try:
            return data.decode()
        except UnicodeDecodeError:
            self._unexpected("UTF-8 text", name, data)

    def _place(self, at: Int) -> tuple[Int, Int]:
        line_start = self._data.rfind(b"\n", 0, at) + 1
        column = (1 if line_start else self._column) + len(decoded(self._data[line_start:at]))
        return self._line + self._data.count(b"\n", 0, at), column

    def _unexpected(self, what: str, name: str, token: bytes) -> NoReturn:
        self._fail("wrong-token", _named(name, f"expected {what}, found '{visible(token, 24)}'"))

    def _fail(self, code: str, message: str) -> NoReturn:
        line, column = self._place(self._last)
        shown = excerpt(Text(io.BytesIO(self._data), 0, len(self._data), {}), self._last, line)
        if self._role == "output":
            raise Rejected(CheckResult("WA", message, line, column, code=code, found=shown))
        code = f"invalid-{self._role}"
        raise Rejected(CheckResult("FAIL", message, line, column, code=code, found=shown, file=self._role))


def _named(name: str, message: str) -> str:
    return f"{visible(name)}: {message}" if name else message


def _range(low: Bound, high: Bound) -> str:
    if low is None or high is None:
        return f"of at most {high}" if low is None else f"of at least {low}"
    return f"from {low} to {high}"
