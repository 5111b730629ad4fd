"""A place in a stream of text.

It takes tokens and line ends, and reports each fault of spacing on the way.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from setterkit.base.characters import ODD_SPACES, ZERO_WIDTH, describe_char
from setterkit.base.text_stream import Finding
from setterkit.base.visible import visible
from setterkit.validate.findings import Findings, Stop

_ODD = b"|".join(char.encode() for char in ODD_SPACES)
_BLANK = b"[ \t]|%s|%s" % (_ODD, b"|".join(char.encode() for char in ZERO_WIDTH))
_GAP = re.compile(b"(?:%s)*" % _BLANK)
_SPACE_OR_BREAK = re.compile(b"[ \t\n]|%s" % _ODD)
_BREAK = re.compile(b"\n")
_FIRST, _NEXT = re.compile(rb"([!-~]{1,99})(?=[ \n])"), re.compile(rb" ([!-~]{1,99})(?=[ \n])")
# A digit, a space and three digits, which may be one number in groups of thousands.
_GROUPED = re.compile(rb"[0-9](?: |%s)[0-9]{3}(?![0-9])" % _ODD)
_LOOK_BACK = 4  # bytes kept before the place, for that pattern
_LOOK_AHEAD = 4096  # bytes of spacing dealt with at a time


class LineEnded(Exception):
    """The line has no more tokens."""


class Cursor:
    """In `flow` mode a space and a line break may stand for each other; each such place is a fault
    of form. Only a jury's answer is read so, for its values: `--fix` moves no token to another line.
    """

    def __init__(self, blocks: Iterable[bytes], findings: Findings, flow: bool) -> None:
        self.blocks = iter(blocks)
        self.findings = findings
        self.flow = flow
        self.buffer = b""
        self.at = 0
        self.base = 0  # the offset of the buffer's first byte
        self.start = 0  # the offset of the last token taken
        self.fresh = True  # no token has been taken from this line

    @property
    def offset(self) -> int:
        return self.base + self.at

    def fill(self, size: int) -> bool:
        """Whether `size` more bytes are there; they are then in the buffer."""
        have = len(self.buffer) - self.at
        if have < size:
            more = []
            while have < size and (block := next(self.blocks, None)) is not None:
                more.append(block)
                have += len(block)
            if more:
                drop = max(self.at - _LOOK_BACK, 0)
                self.buffer = b"".join([self.buffer[drop:], *more])
                self.base, self.at = self.base + drop, self.at - drop
        return have >= size

    def mend(self, code: str, message: str, fix: str | None, size: int, new: bytes, shift: int = 0) -> None:
        """Reports that the next `size` bytes should be `new`, and passes them."""
        offset = self.offset
        self.findings.edits.append((offset, offset + size, new))
        self.at += size
        self.findings.add(Finding(code, offset + shift, message, None, fix))

    def may_be_thousands(self, offset: int) -> bool:
        """Whether the token at this offset may be the tail of the one before it, as in `1 000`."""
        at = offset - self.base
        match = _GROUPED.search(self.buffer, max(at - _LOOK_BACK, 0), at + 4)
        return match is not None and match.end() == at + 3

    def gap(self) -> bytes:
        self.fill(_LOOK_AHEAD + 8)
        match = _GAP.match(self.buffer, self.at, self.at + _LOOK_AHEAD)
        return match[0] if match else b""

    def after(self, gap: bytes) -> bytes:
        return self.buffer[self.at + len(gap) : self.at + len(gap) + 1]

    def wrong_gap(self, gap: bytes, new: bytes, code: str, message: str) -> None:
        """Names an odd character in the gap if there is one, else the fault given."""
        odd = gap.decode().lstrip(" ")[:1]
        shift = len(gap) - len(gap.lstrip(b" ")) if odd else len(new)
        if odd:
            code = "tab" if odd == "\t" else "zero-width" if odd in ZERO_WIDTH else "odd-space"
            message = f"found {describe_char(odd)}; expected {'one space' if new else 'none here'}"
        fix: str | None = "leave one space" if new else "remove it"
        if self.may_be_thousands(self.offset + len(gap)):
            message, fix = f"{message}, or nothing if it separates thousands", None
        self.mend(code, message, fix, len(gap), new, shift)

    def skip_blank_lines(self) -> None:
        while self.after(gap := self.gap()) == b"\n":
            self.mend("blank-line", "found a blank line", "remove it", len(gap) + 1, b"")

    def token(self, longest: int) -> str:
        match = (_FIRST if self.fresh else _NEXT).match(self.buffer, self.at)
        if match is None:
            if self.fresh and (line := self.lone_token()):
                return line
            self.reach_token()
            return self.take(_SPACE_OR_BREAK, longest)
        self.start, self.at, self.fresh = self.base + match.start(1), match.end(), False
        return match[1].decode()

    def lone_token(self) -> str:
        """A line of ASCII that is one token, such as a grid's row; searching for bytes is far
        quicker than matching.
        """
        line = self.buffer[self.at : max(self.buffer.find(b"\n", self.at, self.at + (1 << 16)), self.at)]
        if not line or b" " in line or b"\t" in line or not line.isascii():
            return ""
        self.start, self.at, self.fresh = self.offset, self.at + len(line), False
        return line.decode()

    def reach_token(self) -> None:
        if self.fresh:
            self.skip_blank_lines()
        while self.fresh and (gap := self.gap()):
            self.wrong_gap(gap, b"", "leading-space", "the line starts with a space")
            self.skip_blank_lines()
        while not self.fresh:
            gap = self.gap()
            if self.after(gap) == b"\n" and self.flow:
                self.mend(
                    "extra-line-break",
                    "the line is broken here; expected one space",
                    "join the lines",
                    len(gap) + 1,
                    b" ",
                )
                self.fresh = True
                return self.reach_token()
            if self.after(gap) in (b"\n", b""):
                raise LineEnded
            if gap == b" ":
                self.at += 1
            else:
                self.wrong_gap(gap, b" ", "double-space", "found more than one space")
            self.fresh = True
            if self.gap():
                return self.reach_token()
        if not self.fill(1):
            raise LineEnded
        return None

    def take(self, ending: re.Pattern[bytes], longest: int) -> str:
        """Everything up to `ending`, or to the end of the file."""
        size = 256
        while True:
            more = self.fill(size)
            end = self.find(ending)
            if end < len(self.buffer) or not more:
                break
            size = 2 * (len(self.buffer) - self.at)
            if size > 2 * longest:
                self.findings.add(
                    Finding("too-long", self.offset, f"found over {longest:,} bytes with no break")
                )
                raise Stop
        text, self.start, self.at, self.fresh = self.buffer[self.at : end], self.offset, end, False
        return text.decode()

    def find(self, ending: re.Pattern[bytes]) -> int:
        """Where `ending` first matches, or the buffer ends. Passes long ASCII tokens without the pattern."""
        buffer, at = self.buffer, self.at
        while ending is _SPACE_OR_BREAK and not ending.search(buffer, at, at + 64):
            piece = buffer[at : at + (1 << 14)]
            if not piece or not piece.isascii() or b"\n" in piece or b" " in piece or b"\t" in piece:
                break
            at += len(piece)
        match = ending.search(buffer, at)
        return match.start() if match else len(buffer)

    def rest_of_line(self, longest: int, trimmed: bool) -> str:
        """A value that may hold spaces. Unless it is `trimmed`, spaces at its ends are part of it."""
        if trimmed or (self.fresh and self.fill(1) and self.after(b"") == b"\n"):
            self.reach_token()
        elif not self.fill(2 - self.fresh):
            raise LineEnded
        elif not self.fresh and self.after(b"") == b" " and self.after(b" ") != b"\n":
            self.at += 1
        elif not self.fresh:
            self.reach_token()
        text = self.take(_BREAK, longest)
        kept = text.rstrip(" \t") if trimmed else text
        self.at -= len(text) - len(kept)
        return kept

    def line_goes_on(self) -> bool:
        return bool(_NEXT.match(self.buffer, self.at)) or self.after(self.gap()) not in (b"\n", b"")

    def tokens_ahead(self) -> int:
        """On this line, as far as it has been fetched; if its spacing is right."""
        end = self.buffer.find(b"\n", self.at)
        return self.buffer.count(b" ", self.at, len(self.buffer) if end < 0 else end) + self.fresh

    def is_at_empty_line(self, spaces_count: bool) -> bool:
        gap = self.gap()
        return self.fresh and self.after(b"" if spaces_count else gap) in (b"\n", b"")

    def end_line(self) -> bytes | None:
        """Passes the line's end. If the line goes on, stays before what follows and returns some of it."""
        if self.buffer[self.at : self.at + 1] != b"\n":
            while (gap := self.gap()) and (self.after(gap) in (b"\n", b"") or len(gap) > _LOOK_AHEAD - 4):
                self.wrong_gap(gap, b"", "trailing-space", "the line ends with a space")
            if not self.fill(1):
                self.mend(
                    "no-final-newline", "the last line has no line break (LF) at its end", "add it", 0, b"\n"
                )
            elif self.after(b"") == b"\n":
                self.at += 1
            elif self.flow:
                self.mend(
                    "missing-line-break", "a line break is missing here", "break the line", len(gap), b"\n"
                )
            else:
                self.at += len(gap)
                return self.buffer[self.at : self.at + 200].partition(b"\n")[0]
        else:
            self.at += 1
        self.fresh = True
        return None

    def skip_line(self) -> int:
        """Returns how many tokens were left on it."""
        count, inside = 0, False
        while self.fill(1):
            piece, ended, _ = self.buffer[self.at : self.at + (1 << 16)].partition(b"\n")
            count += len(piece.split()) - (inside and bool(piece[:1].strip()))
            self.at, inside = self.at + len(piece) + len(ended), bool(piece[-1:].strip())
            if ended:
                break
        self.fresh = True
        return count

    def next_words(self, count: int) -> list[str]:
        """The first tokens of the next line that is not blank, without taking them; one more if it
        has more.
        """
        self.fill(_LOOK_AHEAD)
        size = 256
        while len((ahead := self.buffer[self.at : self.at + size]).lstrip()) < 200 and size < _LOOK_AHEAD:
            size *= 4
        line = ahead.lstrip().partition(b"\n")[0]
        return line.decode("utf-8", "ignore").split(None, count)[: count + (not self.flow)]

    def end_file(self) -> None:
        self.skip_blank_lines()
        while (gap := self.gap()) and (not self.after(gap) or len(gap) > _LOOK_AHEAD - 4):
            self.wrong_gap(gap, b"", "blank-line", "found spaces after the last line")
            self.skip_blank_lines()
        if self.fill(1) and not self.fill(2) and self.after(b"") == b"\x1a":
            self.mend("extra-data", "the file ends with Ctrl-Z (U+001A), a DOS end mark", "remove it", 1, b"")
        if self.fill(1):
            shown = visible(self.buffer[self.at : self.at + 200].partition(b"\n")[0], 40)
            self.findings.add(
                Finding(
                    "extra-data", self.offset, f"found extra data, '{shown}'; expected the end of the file"
                )
            )
