"""`tokens.squeeze` with NumPy."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray


@lru_cache(maxsize=8)
def _spaces(size: int) -> NDArray[np.uint8]:
    """`np.maximum` is ten times faster against an array than against a scalar."""
    return np.full(size, 32, np.uint8)


def squeeze(block: bytes, inside: bool, plain: Callable[[bytes, bool], bytes]) -> bytes:
    data = np.frombuffer(block, np.uint8)
    least = data.min()
    if least < 9 or (least < 32 and (data - np.uint8(14)).min() < 18):
        return plain(block, inside)  # a control character is part of a token
    solid = data > 32
    keep = np.empty_like(solid)
    keep[0] = inside or solid[0]
    np.logical_or(solid[1:], solid[:-1], out=keep[1:])
    if least < 32:
        data = np.maximum(data, _spaces(len(data)))
    if keep.all():
        return data.tobytes() if least < 32 else block
    return (data * keep.view(np.uint8)).tobytes().translate(None, b"\0")  # quicker than indexing by the mask
