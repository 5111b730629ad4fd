"""`tokens.squeeze` with NumPy."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from setterkit.check import tokens


@lru_cache(maxsize=8)
def _spaces(size: int) -> NDArray[np.uint8]:
    """`np.maximum` is ten times faster against an array than against a scalar."""
    return np.full(size, 32, np.uint8)


def squeeze(block: bytes, inside: bool) -> bytes:
    data = np.frombuffer(block, np.uint8)
    if data.min() < 9 or (data - np.uint8(14)).min() < 18:  # a control character is part of a token
        return tokens.squeeze(block, inside)
    solid = data > 32
    keep = np.empty_like(solid)
    keep[0] = inside or solid[0]
    np.logical_or(solid[1:], solid[:-1], out=keep[1:])
    data = np.maximum(data, _spaces(len(data)))
    if keep.all():
        return data.tobytes()
    data *= keep.view(np.uint8)
    return data.tobytes().translate(None, b"\0")  # quicker than indexing with the mask
