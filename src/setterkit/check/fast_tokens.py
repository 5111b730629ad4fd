"""`tokens.squeeze` with NumPy."""

from __future__ import annotations

import numpy as np

from setterkit.check import tokens


def squeeze(block: bytes, inside: bool) -> bytes:
    data = np.frombuffer(block, np.uint8)
    space = data <= 32
    if data.min() < 9 or ((data - np.uint8(14)) < 18).any():  # a control character is part of a token
        return tokens.squeeze(block, inside)
    keep = np.empty_like(space)
    keep[0] = inside or not space[0]
    np.logical_not(space[1:] & space[:-1], out=keep[1:])
    data = np.maximum(data, np.uint8(32))
    return (data if keep.all() else data[keep]).tobytes()
