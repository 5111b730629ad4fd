"""A stretch of text becomes columns, with no step taken for each token.

Each reader returns None unless every token is written correctly: the plain reader then says why.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from setterkit.columns.vector import INT64_MAX, compact, magnitude, wide_enough
from setterkit.model.scalar import int_of
from setterkit.model.table import Decimals, Indices, Ints, Strings, ints, offsets_of, spans

PAD = 24  # bytes before the text, so that the first number can be loaded a word at a time
_MOST_DIGITS = 19  # that fit in 64 bits
_LONGEST_NUMBER = 2000  # longer ones are left to the plain reader

# For numbers of 1, 2 and 3 words: the bytes, at their end, that a number of each length fills.
_MASKS = [
    np.tril(np.full((size + 1, size), 255, dtype=np.uint8), -1)[:, ::-1].copy().view("<u8")
    for size in (8, 16, 24)
]

Tokens = Any  # an array of token numbers, or a slice


class Scan:
    """Token k is `data[starts[k]:ends[k]]`.

    Any byte up to the space ends a token; what follows the last is ignored.
    """

    def __init__(self, text: bytes | memoryview) -> None:
        self.data = b"0" * PAD + text
        self.bytes = np.frombuffer(self.data, dtype=np.uint8)
        self.ends: Indices = np.flatnonzero(self.bytes <= ord(" "))
        self.starts = np.empty_like(self.ends)
        self.starts[:1] = PAD
        np.add(self.ends[:-1], 1, out=self.starts[1:])
        self.endings = self.bytes.take(self.ends)

    def _digits(self, ends: Indices, lengths: Indices) -> Ints | None:
        """The value of the digits before each end. Eight digits are checked and summed in one 64-bit word."""
        longest = int(lengths.max(initial=0))
        if longest > _MOST_DIGITS:
            pieces = [
                self.data[end - n : end] for end, n in zip(ends.tolist(), lengths.tolist(), strict=True)
            ]
            if longest > _LONGEST_NUMBER or not b"".join(pieces).isdigit():
                return None
            return ints([int_of(piece.decode() or "0") for piece in pieces])
        if longest <= 2:
            ones, tens = self.bytes.take(ends - 1) - ord("0"), self.bytes.take(ends - 2) - ord("0")
            ones *= lengths > 0
            tens *= lengths > 1
            return (tens * 10 + ones).astype(np.int64) if np.maximum(ones, tens).max(initial=0) <= 9 else None
        count = (longest + 7) // 8
        every = np.ndarray((len(self.data) - 8 * count + 1,), f"V{8 * count}", self.data, 0, (1,))
        digits = every[ends - 8 * count].view(np.uint8)
        digits ^= ord("0")
        words = digits.view("<u8").reshape(-1, count)
        words &= _MASKS[count - 1].take(lengths, axis=0)
        if digits.max() > 9:
            return None
        for size in (1, 2, 4):  # each pair of neighbours becomes one number
            pairs = digits.view(f"<u{2 * size}")
            pairs *= (10**size << 8 * size) + 1
            pairs >>= 8 * size
        total: NDArray[Any] = words[:, 0]
        for word in words.T[1:]:
            total = total * 10**8 + word
        return (
            total.astype(object) if longest == _MOST_DIGITS and total.max() > INT64_MAX else total.view("<i8")
        )

    def _whole_part(self, starts: Indices, ends: Indices) -> tuple[Ints, NDArray[np.bool_]] | None:
        """The magnitudes, and which have a minus sign."""
        lead = self.bytes.take(starts)
        negative = lead == ord("-")
        if negative.any():
            starts = starts + negative
            lead = self.bytes.take(starts)
        lengths = ends - starts
        if lengths.min(initial=1) < 1 or ((lead == ord("0")) & (lengths > 1)).any():
            return None
        values = self._digits(ends, lengths)
        return None if values is None else (values, negative)

    def integers(self, tokens: Tokens) -> Ints | None:
        found = self._whole_part(self.starts[tokens], self.ends[tokens])
        return None if found is None else _signed(*found)

    @cached_property
    def _points(self) -> Indices:
        """Where each token's last point is; its end if it has none."""
        found = np.flatnonzero(self.bytes[: self.ends[-1]] == ord("."))
        if len(found) == len(self.ends) and ((self.starts <= found) & (found < self.ends)).all():
            return found
        points = self.ends.copy()
        points[np.searchsorted(self.ends, found)] = found
        return points

    def decimals(self, tokens: Tokens, scale: int) -> Decimals | None:
        """None also if one has more than `scale` digits after its point."""
        ends, points = self.ends[tokens], self._points[tokens]
        places = ends - points - 1
        if not places.all() or places.max(initial=0) > scale:
            return None
        np.maximum(places, 0, out=places)
        whole, fraction = self._whole_part(self.starts[tokens], points), self._digits(ends, places)
        if whole is None or fraction is None:
            return None
        largest = (magnitude(whole[0]) + 1) * 10**scale
        powers = wide_enough(ints([10 ** (scale - k) for k in range(scale + 1)]), largest)
        scaled = wide_enough(whole[0], largest) * 10**scale + wide_enough(fraction, largest) * powers[places]
        signed = _signed(scaled, whole[1] & ((scaled != 0) | (places == 0)))
        return None if signed is None else Decimals(compact(signed), places, scale)

    def spell(self, starts: Indices, ends: Indices, words: Sequence[str]) -> NDArray[np.bool_]:
        """Whether each stretch is one of the words."""
        lengths, found = ends - starts, np.zeros(len(starts), dtype=bool)
        for word in map(str.encode, words):
            same = lengths == len(word)
            for at, byte in enumerate(word if same.any() else b""):
                same &= self.bytes.take(starts + at, mode="clip") == byte
            found |= same
        return found

    def strings(self, starts: Indices, ends: Indices) -> Strings:
        lengths = ends - starts
        offsets = offsets_of(lengths)
        if offsets[-1] == len(lengths) and lengths.all():
            codes = self.bytes.take(starts)
        elif offsets[-1] > 32 * len(lengths):
            pieces = [self.data[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
            codes = np.frombuffer(b"".join(pieces), dtype=np.uint8)
        else:
            codes = self.bytes.take(spans(starts, lengths))
        if codes.max(initial=0) < 0x80:
            return Strings(codes, offsets)
        wide = np.frombuffer(codes.tobytes().decode().encode("utf-32-le"), dtype="<u4")
        return Strings(wide, offsets_of((codes & 0xC0 != 0x80).astype(np.int64))[offsets])


def _signed(values: Ints, negative: NDArray[np.bool_]) -> Ints | None:
    if not negative.any():
        return values
    if (negative & (values == 0)).any():
        return None
    values *= 1 - 2 * negative.view(np.int8)
    return values
