"""Draws the characters of a column of strings, or of long integers, whose lengths are drawn already."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from setterkit.columns import arrange
from setterkit.columns.groups import Groups, Mask, column, highest, plus, where
from setterkit.constraints.room import Room
from setterkit.constraints.sum_limit import gainful
from setterkit.generate.analyse.blueprint import Blueprint
from setterkit.generate.analyse.demands import Demands, Tally
from setterkit.generate.analyse.lookahead.strings import is_halved
from setterkit.generate.analyse.restate import Rule
from setterkit.generate.draw.first_values import family_for, note, window_for
from setterkit.generate.draw.integers import broken, tries_for
from setterkit.generate.draw.members import members_at
from setterkit.generate.draw.patterns import fitted_lengths, matching
from setterkit.generate.draw.repair.distinct.strings import copies_allowed, different, make_room, rivals
from setterkit.generate.draw.work import Work
from setterkit.generate.families.grids import COLUMNS, GRIDS
from setterkit.generate.families.sequences import Slots, fill, in_parts, windowed
from setterkit.generate.style import PICTURES, STRINGS
from setterkit.model.expr import Const, Op, fields_in, walk
from setterkit.model.format import ROOT
from setterkit.model.rewrite import ONE, ZERO
from setterkit.model.table import Ints, Strings, offsets_of, take

_KNOWN = {**COLUMNS, "near-copy": None}


def _alphabet(work: Work, field: int) -> str:
    rule, demands = work.format.fields[field].rule, work.blueprint.demands[field]
    return "".join(sorted(rule.chars)) if demands.order else rule.chars


def draw_texts(work: Work, field: int, demands: Demands) -> None:
    own, length = work.format.fields[field], work.restated.stand_in[field]
    rule, chars, rows = own.rule, _alphabet(work, field), work.rows(own.scope)
    if field in work.restated.tags:
        for other in work.restated.tags:  # `distinct(s, t)` may have moved the tags of `s` to suit `t`
            if other == field or (
                other in work.table.columns and work.format.fields[other].scope == own.scope
            ):
                _from_tags(work, other)
        return None
    if rule.automaton and rows:
        space = work.spaces[length]
        lengths, unfit = fitted_lengths(
            rule.automaton, chars, work.integers(length), space.values(space.low), space.values(space.high)
        )
        work.fail(own.scope, unfit, work.blueprint.origins[length])
        work.put(length, lengths)
    for shape in demands.shapes if rows else ():
        joined = rivals(work, field, shape)
        if joined is not None and (copies := copies_allowed(work, shape)) is not None:
            make_room(work, field, shape.within, copies, joined)
    groups = Groups(work.integers(length).astype(np.int64))
    faults: list[tuple[Rule, Mask]] = []
    codes = _first_codes(work, field, groups, chars)
    minus = work.rng.chances(work.rng.choice((0, 0.5, 0.5, 1)), rows) & rule.signed
    if demands.lenders:  # some rows take a member, so that the question has both answers
        members, at = members_at(work, own.scope, work.rng.choice(demands.lenders))
        lent = work.rng.chances(work.rng.choice((0.1, 0.5, 0.9)), rows)
    words = _named_words(field, demands)
    for attempt in range(min(tries_for(groups.size * 8) // 3 + 1, 4 + 4 * groups.size)):
        if attempt:
            bad = np.logical_or.reduce(
                [work.spread(failing, each.scope, own.scope) for each, failing in faults]
            )
            others = _first_codes(work, field, groups, chars, themed=False)
            codes, minus = np.where(np.repeat(bad, groups.counts), others, codes), minus ^ (bad & minus.any())
            if demands.lenders:
                lent ^= bad & work.rng.chances(0.8, rows)
        work.codes[field] = codes = (
            _repaired(work, field, demands, groups, codes, chars) if groups.size else codes
        )
        work.table.columns[field] = texts = _strings(work, field, demands, groups, codes, chars, minus)
        if (demands.lenders and len(members)) or (attempt and words):
            mixed = np.array(texts.tolist(), dtype=object)
            mixed = np.where(lent, members[at], mixed) if demands.lenders and len(members) else mixed
            for word in words if attempt else ():  # once in each list, and now and then more often
                lists = work.siblings(own.scope)
                often = work.rng.chances(work.rng.choice((0, 0, 0, 0.5)), rows)
                mixed[often | (lists.shuffle(work.rng) == lists.start)] = word
            work.table.columns[field] = texts = Strings.of(mixed.tolist())
            work.put(length, texts.lengths)
            del work.codes[field]  # so no later string is a near copy of these
        if own.scope == ROOT:
            work.frame.values[field] = texts.tolist()[0]
        if not (faults := broken(work, [*demands.checks, *demands.remembering])):
            return
    for each, failing in faults:
        work.fail(each.scope, failing, each.origin)


def _named_words(field: int, demands: Demands) -> list[str]:
    """Those that a rule may want among the strings, as `'root' in name` does."""
    nodes = (node for rule in demands.checks for node in walk(rule.test) if isinstance(node, Op))
    asked = (node.args for node in nodes if node.name in ("==", "in") and fields_in(node) == {field})
    whole = (args for args in asked if not any(isinstance(arg, Op) for arg in args))
    return sorted(
        {a.value for args in whole for a in args if isinstance(a, Const) and isinstance(a.value, str)}
    )


def _from_tags(work: Work, field: int) -> None:
    scope, length = work.format.fields[field].scope, work.restated.stand_in[field]
    tags = work.integers(work.restated.tags[field])
    if source := work.restated.sources.get(field):
        members, tags = members_at(work, scope, source, tags)
    pool = Strings.of(members.tolist() or [""]) if source else work.restated.pools[field]
    work.put(length, pool.lengths[tags])
    # The limits on the total length come first, so that no vast column is made.
    for each, failing in broken(work, work.blueprint.demands[length].checks) if source else ():
        work.fail(each.scope, failing, each.origin)
    work.table.columns[field] = take(pool, tags % len(pool))
    if scope == ROOT:
        work.frame.values[field] = pool.tolist()[tags[0]]


def _first_codes(work: Work, field: int, groups: Groups, chars: str, themed: bool = True) -> Ints:
    rng, lines = work.rng, work.siblings(work.format.fields[field].scope)
    is_grid = field in work.blueprint.structure.even_strings and lines.size > lines.number
    earlier = [
        other
        for other in work.codes
        if other != field and len(work.codes[other]) and _alphabet(work, other) == chars
    ]
    weights = {**(PICTURES if is_grid and (len(chars) < 6 or rng.chance(0.5)) else STRINGS)}
    weights.update(
        {
            "near-copy": 14 * bool(earlier),
            "copies": 5 if lines.size > lines.number and not is_grid else 0.7 * is_grid,
        }
    )
    look = work.style.looks.get(field) if themed else None
    marks = marks_of(work.blueprint, field) if look else ""
    plain = np.array([code for code, char in enumerate(chars) if char not in marks])
    if {"(", ")"} <= set(chars):
        weights.update({"brackets": 15, "nearly-brackets": 6})

    def draw(slots: Slots) -> Ints:
        family = family_for(work, field, weights, _KNOWN) if themed else rng.weighted(weights)
        if family == "near-copy" and earlier and slots.groups is groups:
            note(work, field, family, "whole")
            return _near_copy(work, field, earlier[-1], groups, len(chars))
        family = "uniform" if family == "near-copy" else family
        window, width = window_for(work, field, family) if len(plain) > 3 else ("whole", 0)
        window = "whole" if window == "apart" else window
        note(work, field, family, window)
        low, high = windowed(rng, 0, len(plain) - 1, window, width if width < 10 else 1 + width % 3)
        grid = slots.grid if is_grid or family in GRIDS else None
        codes = fill(Slots(rng, slots.groups, low, high, grid), family, COLUMNS)
        return plain[codes] if marks else codes

    whole = Slots(rng, groups, 0, len(chars) - 1, lines)
    units = lines.number if is_grid else groups.number
    if (
        units > 1
        and work.style.family not in ("uniform", "low", "high", "copies")
        and rng.chance(0.4 if earlier else 0.7)
    ):
        codes = in_parts(whole, draw)
    else:
        codes = draw(whole)
    if (
        look and look.window == "apart"
    ):  # in the first cell and the last; with a width of 2, the middle one too
        cells = Groups(lines.sums(groups.counts)) if is_grid else groups
        parts, tallies = int(look.width), work.blueprint.demands[field].tallies
        ends = (cells.offsets[:-1] + (cells.counts - 1) * at // parts for at in range(parts + 1))
        needed = [char for each in tallies for char, weight in each.weights if weight > 0 and char in chars]
        for mark, places in zip(dict.fromkeys((*rng.shuffled(marks), *needed)), ends, strict=False):
            codes[places[cells.counts > 0]] = chars.index(mark)
    return codes


def marks_of(blueprint: Blueprint, field: int) -> str:
    """The characters that stand at most once, such as a start and a goal; if others are left."""
    tallies = (each for each in blueprint.demands[field].tallies if each.rest == ONE and each.unless == ZERO)
    once = {
        char for each in tallies for char, weight in each.weights if weight < 0 and len(each.weights) == 1
    }
    return "".join(sorted(once)) if set(blueprint.source.fields[field].rule.chars) - once else ""


def _near_copy(work: Work, field: int, other: int, groups: Groups, letters: int) -> Ints:
    """An earlier string again: its start, its end or a middle part; turned, reversed or shuffled; or
    with a change.
    """
    rng, own, scope = work.rng, work.format.fields[field].scope, work.format.fields[other].scope
    meeting = max(set(work.format.path(scope)) & set(work.format.path(own)))
    ours, theirs = work.groups(own, meeting), work.groups(scope, meeting)
    source = Groups(work.integers(work.restated.stand_in[other]).astype(np.int64))
    among = np.repeat(np.maximum(theirs.counts, 1), ours.counts)
    place = ours.position % among if rng.chance(0.6) else rng.integers(0, among - 1, groups.number)
    row = np.minimum(np.repeat(theirs.offsets[:-1], ours.counts) + place, source.number - 1)
    size = np.maximum(source.counts[row], 1)
    spare = np.maximum(size - groups.counts, 0)
    shift = rng.choice(
        (spare * 0, spare * 0, spare, rng.integers(0, spare, len(row)), rng.integers(0, size - 1, len(row)))
    )
    places = groups.position + groups.each(shift)
    if rng.chance(0.3):  # one character put in or left out
        places += rng.choice((-1, 1)) * (
            groups.position >= groups.each(rng.integers(0, groups.counts, len(row)))
        )
    taken = np.minimum(groups.each(source.offsets[row]) + places % groups.each(size), source.size - 1)
    codes = work.codes[other][taken]
    if rng.chance(0.2):
        codes = codes[groups.mirror if rng.chance(0.5) else groups.shuffle(rng)]
    changed = rng.integers(0, groups.length * rng.choice((1, 1, 1 << 30)), groups.size) == 0
    return np.where(changed, rng.integers(0, letters - 1, groups.size), codes)


def _repaired(work: Work, field: int, demands: Demands, groups: Groups, codes: Ints, chars: str) -> Ints:
    rng, own, last = work.rng, work.format.fields[field], len(chars) - 1
    for variety in demands.varieties:
        edge = work.number(variety.edge, own.scope, variety.side > 0)
        edge = where(work.truth(variety.unless, own.scope), groups.counts * (variety.side < 0), edge)
        codes = arrange.with_variety(
            rng, groups, codes, 0, last, *((edge, groups.counts) if variety.side > 0 else (0, edge))
        )
    locked = np.zeros(groups.size, dtype=bool)

    def avoid(rows: Ints, code: int) -> None:
        rows = rows[codes[rows] == code]
        codes[rows] = (
            code + (1 if work.style.family == "low" else rng.integers(1, max(last, 1), len(rows)))
        ) % len(chars)

    for pin in demands.pins:
        place = column(work.number(pin.position, own.scope, default=-1), groups.number)
        on = (place >= 0) & (place < groups.counts) & np.logical_not(work.truth(pin.unless, own.scope))
        rows = groups.offsets[:-1][on] + place[on].astype(np.int64)
        if pin.char in chars and pin.equal:
            codes[rows] = chars.index(pin.char)
        elif pin.char in chars:
            avoid(rows, chars.index(pin.char))
        locked[rows] = True
    shapes = [shape for shape in demands.shapes if shape.rule.textual and shape.parts == ((field,),)]
    for attempt in range(30):  # each may undo a little of the other's work
        changed = sum(
            _tallied(work, field, each, groups, codes, chars, locked, attempt) for each in demands.tallies
        )
        for shape in shapes if changed or not attempt else ():
            room = Room(rng, work.groups(own.scope, shape.within), [0], [last], chars=chars, strings=groups)
            (codes,) = work.arranged(shape, replace(room, locked=locked, again=attempt > 0), [codes])
        if not changed and (attempt or not shapes):
            break
    if demands.order:
        (codes,) = demands.order.arranged(Room(work.rng, groups, [0], [last], demands.order.apart), [codes])
    if own.rule.numeral:
        avoid(groups.offsets[:-1][groups.counts > 1], 0)
    elif own.rule.trimmed and " " in chars:
        filled = groups.counts > 0
        avoid(np.concatenate((groups.offsets[:-1][filled], groups.offsets[1:][filled] - 1)), chars.index(" "))
    if own.rule.automaton:
        codes = matching(rng, own.rule.automaton, chars, codes, groups.counts)
    return codes


def _tallied(
    work: Work, field: int, tally: Tally, strings: Groups, codes: Ints, chars: str, locked: Mask, attempt: int
) -> bool:
    """Changes just enough characters. Returns whether any had to change."""
    groups = Groups(work.groups(work.format.fields[field].scope, tally.within).sums(strings.counts))
    weights = np.array([dict(tally.weights).get(char, 0) for char in chars])
    lack = -plus(groups.sums(weights[codes]), work.number(tally.rest, tally.within))
    lack = column(where(work.truth(tally.unless, tally.within), 0, lack), groups.number)
    if highest(lack) <= 0:
        return False
    counted = {char for other in work.blueprint.demands[field].tallies for char, _ in other.weights}
    best = [code for code in range(len(chars)) if weights[code] == weights.max() or attempt % 3 == 2]
    pool = np.array([code for code in best if chars[code] not in counted] or best)
    others = pool[work.rng.integers(0, len(pool) - 1, groups.size)]
    free = np.array([char not in counted for char in chars])
    spared = locked | (~free[codes] & (weights[codes] == 0) & (attempt % 2 == 0) & free.any())
    rows = gainful(work.rng, groups, (weights[others] - weights[codes]) * ~spared, lack)
    codes[rows] = others[rows]
    return True


def _strings(
    work: Work, field: int, demands: Demands, groups: Groups, codes: Ints, chars: str, minus: Mask
) -> Strings:
    texts, offsets = Strings.of([chars]).codes[codes], groups.offsets
    if minus.any():
        minus = minus & (codes[groups.offsets[:-1]] != 0)
        texts, offsets = np.insert(texts, offsets[:-1][minus], ord("-")), offsets_of(groups.counts + minus)
    strings = Strings(texts, offsets)
    for shape in demands.shapes:
        if (joined := rivals(work, field, shape)) is not None:
            rows = work.groups(work.format.fields[field].scope, shape.within)
            if (copies := copies_allowed(work, shape)) is not None:
                rule, halved = work.format.fields[field].rule, is_halved(work.blueprint.solver, field)
                strings = Strings.of(different(rule, chars, strings.tolist(), rows, copies, joined, halved))
            if shape.rule.direction:
                ranks = np.unique(np.array(strings.tolist(), dtype=object), return_inverse=True)[1]
                ordered = take(strings, rows.order(ranks * shape.rule.direction))
                assert isinstance(ordered, Strings)
                strings = ordered
    return strings
