"""Brackets as steps up and down. Sorted by depth, each opener is followed by its closer."""

from __future__ import annotations

from math import isqrt

import numpy as np

from setterkit.columns.aggregates import sums
from setterkit.columns.groups import Groups, Mask
from setterkit.constraints.balanced.pairs import PAIRS
from setterkit.constraints.room import Room
from setterkit.model.table import Indices, Ints, Strings

_KINDS = np.zeros(129, dtype=np.int8)  # by code point: 1, 2, 3 for the openers, and -1, -2, -3 for theirs
_KINDS[[ord(char) for pair in PAIRS.items() for char in pair]] = 1, -1, 2, -2, 3, -3
_BLOCK = 1 << 14  # brackets whose work stays in the processor's cache
_STRETCH = 1 << 18  # and of those whose work is done a byte at a time
_SHAPES = ("random", "random", "deep", "flat", "hilly", "comb", "climbing")


def _kinds(codes: Ints) -> Ints:
    if codes.itemsize == 1:  # `take` would widen each code first
        return np.frombuffer(codes.tobytes().translate(_KINDS.tobytes().ljust(256, b"\0")), dtype=np.int8)
    return _KINDS.take(codes, mode="clip")


def _paired(steps: Ints, depth: Ints) -> tuple[Indices, Indices]:
    """The openers and their closers, where each string ends at depth 0."""
    level = depth + (steps < 0)
    rows = np.argsort(level.astype(np.min_scalar_type(level.max(initial=0))), kind="stable")
    return rows[::2], rows[1::2]


def _unmatched(kinds: Ints) -> Ints:
    """A block of one string without the pairs that match within it."""
    level = np.sign(kinds).astype(np.int32).cumsum(dtype=np.int32)
    level += kinds < 0
    level -= level.min()
    rows = level.astype(np.min_scalar_type(level.max())).argsort(kind="stable")
    kind, level = kinds.take(rows), level.take(rows)
    matched = np.zeros(len(rows) + 1, dtype=bool)
    matched[1:-1] = (kind[:-1] > 0) & (kind[:-1] == -kind[1:]) & (level[:-1] == level[1:])
    return kinds[np.sort(rows[~(matched[1:] | matched[:-1])])]


def _without_nests(kinds: Ints) -> Ints:
    """Drops each pair with nothing inside, and up to three pairs that close straight after it."""
    awaited, left = np.abs(kinds) * -(kinds > 0).view(np.int8), np.ones(len(kinds), dtype=bool)
    inner = left[1:]
    for span in range(1, min(8, len(kinds)), 2):
        pairs = inner & (awaited[:-span] == kinds[span:])
        left[:-span] ^= pairs
        left[span:] ^= pairs
        inner = pairs[1:-1]
    return kinds.take(np.flatnonzero(left))


def _shortened(codes: Ints) -> Ints:
    """The brackets of a stretch of one string, without the pairs that match near each other."""
    kinds, before = _kinds(codes), 2 * len(codes)
    kinds = kinds if kinds.all() else kinds[kinds != 0]
    while 0 < len(kinds) < 0.8 * before:
        kinds, before = _without_nests(kinds), len(kinds)
    blocks = (_unmatched(kinds[at : at + _BLOCK]) for at in range(0, len(kinds), _BLOCK))
    return np.concatenate([kinds[:0], *blocks])


def are_balanced(codes: Ints, counts: Indices) -> Mask:
    if len(counts) == 1 and len(codes) > _BLOCK:
        stretches = (codes[at : at + _STRETCH] for at in range(0, len(codes), _STRETCH))
        kinds = np.concatenate(list(map(_shortened, stretches)))
        counts = np.array([len(kinds)])
    elif not (kinds := _kinds(codes)).all():
        kinds, counts = kinds[kinds != 0], sums(kinds != 0, counts)
    alike = not len(kinds) or kinds.max() == -kinds.min() == np.abs(kinds).min()
    groups, steps = Groups(counts), np.sign(kinds)
    depth = steps.cumsum(dtype=np.int32 if len(steps) < 2**31 else np.int64)
    ends = np.append(0, depth[groups.offsets[1:][counts > 0] - 1])
    good = np.ones(groups.number, dtype=bool)
    good[counts > 0] = (ends[1:] == ends[:-1]) & (groups.least(depth)[counts > 0] >= ends[:-1])
    if alike:
        return good
    if not good.all():
        good[good] = are_balanced(
            np.frombuffer(b".([{}])", np.uint8)[kinds[groups.part(good)[1]]], counts[good]
        )
        return good
    openers, closers = _paired(steps, depth)
    good[groups.offsets.searchsorted(openers[kinds[openers] != -kinds[closers]], "right") - 1] = False
    return good


def _nearest(groups: Groups, steps: Ints) -> Ints:
    """Turns as few steps as will do: those that would go below the start, and then the same from the end."""
    for _ in range(2):
        turns = (groups.running_max(np.maximum(-groups.before(steps) - steps, 0)) + 1) // 2
        steps = -np.where(turns > np.roll(turns, 1) * (groups.position > 0), 1, steps)[groups.mirror]
    return steps


def _shaped(room: Room, groups: Groups) -> Ints:
    rng, place, half = room.rng, groups.position, np.maximum(groups.length // 2, 1)
    room.shapes.add(shape := rng.choice(_SHAPES))
    if shape in ("random", "climbing"):
        lean = 0 if shape == "random" else rng.choice((1, 10, 30))
        return np.where(rng.integers(0, 99, groups.size) < 50 + np.where(place < half, lean, -lean), 1, -1)
    if shape == "comb":  # a long flat stretch at a great depth
        return np.where(place < half // 2, 1, np.where(place >= 2 * half - half // 2, -1, 1 - place % 2 * 2))
    hill = {"deep": half, "flat": 1}.get(shape, rng.spread(2, 2 + isqrt(groups.size)))
    return np.where(place // hill % 2, -1, 1)


def balance(room: Room, codes: Ints) -> Ints:
    """Keeps the places of the other characters, as far as it can."""
    rng, chars, strings, letters = room.rng, room.chars, room.groups, Strings.of([room.chars]).codes
    pairs = np.array(
        [(chars.index(a), chars.index(b)) for a, b in PAIRS.items() if a in chars and b in chars]
    )
    if (done := are_balanced(letters[codes], strings.counts)).all():
        return codes
    old, kinds, codes = codes, _kinds(letters)[codes], codes.copy()
    if others := [code for code, char in enumerate(chars) if char not in "()[]{}"]:
        odd = strings.most(np.arange(strings.size) * (kinds != 0))[sums(kinds != 0, strings.counts) % 2 == 1]
        codes[odd], kinds[odd] = others[0], 0
    groups, rows = Groups(sums(kinds != 0, strings.counts)), np.flatnonzero(kinds)
    if (groups.counts % 2).any():
        return old
    # Where other rules have counted or placed characters, the brackets are moved as little as they can be.
    near = room.stable or room.again or (room.locked is not None and room.locked.any()) or rng.chance(0.15)
    steps = _nearest(groups, np.sign(kinds[rows]).astype(np.int64) if near else _shaped(room, groups))
    openers, closers = _paired(steps, steps.cumsum())
    which = (codes[rows[openers], None, None] == pairs).any(axis=2).argmax(axis=1)
    if not near and rng.chance(0.5):
        which = rng.integers(0, len(pairs) - 1, len(openers))
    codes[rows[openers]], codes[rows[closers]] = pairs[which].T
    return np.where(strings.each(done), old, codes)
