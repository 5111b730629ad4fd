"""Worst cases that are built for one wrong solution: against its hash, its table's size, or its pivots.

The numbers in its source only suggest what to try. Its own runs tell what works, by answers and counts of
steps, so that a seed gives the same tests on any machine.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, islice, product

import numpy as np

from setterkit.columns.chance import Source
from setterkit.columns.format import format_table
from setterkit.execute.adversary.run import FIRST, opposed, worst_order
from setterkit.execute.probe.native.build import is_native
from setterkit.execute.probe.records import ProbeFailed
from setterkit.execute.probe.table import open_probe
from setterkit.execute.records import Job, Program
from setterkit.execute.run import limits_for, run
from setterkit.generate.analyse.blueprint import Blueprint, blueprint_of
from setterkit.generate.draw.work import Work
from setterkit.generate.records import Case
from setterkit.generate.worst.collisions import Hash, collision
from setterkit.generate.worst.keys import Buckets, Stage, key_fields
from setterkit.generate.worst.planting import Planted, Planting, in_each_case, largest_case, one_case, planted
from setterkit.generate.worst.texts import colliding, letters_of, text_fields
from setterkit.jury.jury import Jury
from setterkit.jury.records import jury_limits
from setterkit.jury.reference import output_of
from setterkit.jury.trial import missing_tool
from setterkit.model.format import Format
from setterkit.model.scalar import is_prime
from setterkit.model.table import Ints, ints
from setterkit.workflows.gen.orders import judge_for
from setterkit.workflows.gen.worst import Target
from setterkit.workflows.search.programs import runnable

_SINGLE_HASHES, _JOINT_HASHES, _TABLES = 20, 12, 12  # that are tried
_TRIAL_KEYS, _TRIAL_STEPS = 4000, 2_000_000
_COMPARISONS = {"python": 9 * 10**7, "pypy": 10**9}  # that take well over a second
_NATIVE_COMPARISONS = 7 * 10**9
_BY_CHANCE = re.compile(
    r"\b(time|clock)\s*\(|chrono|random_device|rdtsc|^(?!.*seed\(\d).*import random", re.S
)
_BUCKET_COUNTS = b"""#include <cstdio>
#include <unordered_set>
int main() {
  std::unordered_set<int> table;
  while (table.bucket_count() < 5000000)
    table.rehash(table.bucket_count() + 1), printf("%zu ", table.bucket_count());
}"""


@dataclass
class _Aim:
    jury: Jury
    program: Program
    format: Format
    rng: Source

    @property
    def blueprint(self) -> Blueprint:
        return blueprint_of(self.format)

    @cached_property
    def source(self) -> str:
        return self.program.source.decode("latin-1")

    @cached_property
    def numbers(self) -> list[int]:
        """Those of its source, the primes first. `(1 << 61) - 1` is read as a power of two."""
        found = runnable(self.jury, self.program, self.jury.spec.limits).vocabulary.numbers
        below = [n - 1 for n in found if n > 1 << 12 and n.bit_count() == 1 and is_prime(n - 1)]
        every = (n for n in (*below, *found) if 1 < n <= 1 << 64)
        return sorted(dict.fromkeys(every), key=lambda n: not is_prime(n))

    def draw(self, planting: Planting | None) -> Planted | None:
        return planting and planted(self.blueprint, planting, self.rng, judge_for(self.jury, self.format))

    def is_wrong_on(self, data: bytes) -> bool:
        output = runnable(self.jury, self.program, jury_limits(self.jury.spec.limits)).run(data)
        answer = output_of(self.jury, data, "a valid input")
        return output is None or self.jury.checker.check(data, output, answer).verdict in ("WA", "PE")


def _hashes(numbers: Sequence[int]) -> Iterator[tuple[Hash, ...]]:
    """Each base with each modulus; then several at once, as their order in the source pairs them."""
    moduli = [n for n in numbers if n > 10_000 and n % 10][:4]
    singles = (Hash(*each) for each in product(numbers[:8], (*moduli[:3], 1 << 64)) if each[0] < each[1])
    yield from islice(((each,) for each in singles), _SINGLE_HASHES)
    joint: list[tuple[Hash, ...]] = []
    for count in (2, 3):
        for used in combinations(
            sorted(sorted(moduli, key=lambda n: n < 10**8)[:count], key=moduli.index), count
        ):
            bases = [n for n in numbers if n not in used][:4]
            chosen = chain(combinations(bases, count), ((base,) * count for base in bases))
            joint += [tuple(map(Hash, each, used)) for each in chosen]
    joint += [
        tuple(Hash(b, m) for b in two)
        for m in moduli[:1]
        for two in combinations(numbers[:3], 2)
        if m not in two
    ]
    yield from joint[:_JOINT_HASHES]


def _against_hash(aim: _Aim) -> tuple[Planted, str] | None:
    texts = text_fields(aim.blueprint)
    if not texts or "*" not in aim.source:
        return None
    letters, longest = min(len(letters_of(aim.blueprint, own)) for own in texts), max(texts.values())
    # A short pattern must hold a block too; a single string must hold both.
    for most, hashes in product(dict.fromkeys((min(texts.values()), longest)), _hashes(aim.numbers)):
        if not (pair := collision(hashes, letters, most)):
            continue
        a, b = pair
        for blocks in ((a, b), (a[::-1], b[::-1])):
            if (made := aim.draw(colliding(aim.blueprint, blocks))) and aim.is_wrong_on(made.data):
                other = aim.draw(colliding(aim.blueprint, (blocks[0], [letters - 1] * len(a))))
                if other and aim.is_wrong_on(other.data):  # its fault is not the hash
                    return None
                said = " and ".join(f"base {base} modulo {modulus}" for base, modulus in hashes)
                return made, f"different strings with one hash, for {said}"
    return None


def _tables(aim: _Aim) -> Iterator[Callable[[int], int]]:
    """Each gives a table's size for a number of keys."""
    sizes = [n for n in aim.numbers if n >= 500][:4]
    if is_native(aim.program) and re.search(r"(?s)unordered_.*\b(reserve|rehash)\b", aim.source):
        asking = Program("a table", aim.program.language, (("table.cpp", _BUCKET_COUNTS),))
        counts = list(map(int, run(Job(asking, limits=jury_limits(aim.jury.spec.limits))).stdout.split()))
        for load, asked in product((1, 4, 2), (*sizes[:2], 0)):
            yield lambda keys, wanted=asked, load=load: next(  # type: ignore[misc]
                (count for count in counts if count >= (wanted or keys) * load), 1
            )
    if re.search(r"[\w)\]]\s*(%|&(?!&))=?\s*[\w(]", aim.source):
        for size in sizes:
            yield lambda keys, size=size + (size & size + 1 == 0): size  # type: ignore[misc]


def _against_table(aim: _Aim) -> tuple[Planted, str] | None:
    def drawn(size: Callable[[int], int], scale: str | int) -> Planted | None:
        def make(work: Work, field: int, count: int, low: int, high: int) -> Ints:
            return Buckets("", "", (Stage(size(count)),)).column(work, field, count, low, high)

        return aim.draw(Planting(one_case(aim.blueprint, scale), in_each_case(fields, make)))

    fields = key_fields(aim.blueprint)
    tables = list(islice(_tables(aim), _TABLES)) if fields else []
    if not tables or not (plain := aim.draw(Planting(one_case(aim.blueprint, _TRIAL_KEYS), lambda *_: None))):
        return None
    with suppress(ProbeFailed), open_probe(aim.program, aim.jury.spec) as probe:
        [(output, usual)] = probe.run(plain.data, _TRIAL_STEPS)
        trials = ((size, drawn(size, _TRIAL_KEYS)) for size in tables if output is not None)
        steps = {size: probe.run(made.data, _TRIAL_STEPS)[0].steps for size, made in trials if made}
        best = max(steps, key=steps.__getitem__, default=None)
        if best and steps[best] > usual + 2 * _TRIAL_KEYS and (made := drawn(best, "full")):
            keys = len(largest_case(aim.blueprint, made.table, fields[0]))
            return made, f"keys that share a place in a table of {best(keys)}"
    return None


def _greatest_in_the_middle(work: Work, field: int, count: int, low: int, high: int) -> Ints:
    """The textbook's quicksort, run backwards."""
    values = list(range(low, low + count))
    for at in range(2, count):
        values[at], values[at // 2] = values[at // 2], values[at]
    return ints(values)


def _against_pivot(aim: _Aim) -> tuple[Planted, str] | None:
    def arranged(style_size: str | int, ranks: dict[int, Ints]) -> Planted | None:
        def make(work: Work, field: int, count: int, low: int, high: int) -> Ints:
            tied = work.rng.permutation(count)  # those without a rank, in any order
            known = np.resize(ranks.get(field, tied), count)
            return np.argsort(np.argsort(known * count + tied)) + max(low, min(1, high - count))

        return aim.draw(Planting(one_case(aim.blueprint, style_size, "high"), in_each_case(fields, make)))

    def played(size: str | int, most: int, by_chance: bool = False) -> tuple[int, dict[int, Ints]]:
        """The number of comparisons, and each column's ranks."""
        if not opponent or not (host := arranged(size, {})):
            return 0, {}
        places, items = {}, 0
        for field in fields:
            places[field] = items + np.arange(len(host.table.columns[field]))
            host.table.columns[field], items = FIRST + places[field], items + len(places[field])
        data, given = format_table(host.table), aim.rng.child().permutation(items * by_chance).tolist()
        if not (order := worst_order(aim.jury.spec, aim.program, opponent, data, items, most, given)):
            return 0, {}
        ranks = {field: np.array(order.ranks)[own] for field, own in places.items()}
        return order.comparisons, ranks

    fields = [own for own in key_fields(aim.blueprint) if aim.blueprint.ranges[own][1] >= 1000]
    sorts = re.search(r"(?i)swap|pivot|sort|select|partition|\]\s*=\s*\w+\[", aim.source)
    if not fields or not sorts or _BY_CHANCE.search(aim.source):
        return None
    if not (opponent := opposed(aim.program)):
        planting = Planting(one_case(aim.blueprint), in_each_case(fields, _greatest_in_the_middle))
        made = aim.draw(planting) if re.search(r"(?is)pivot|q(uick)?_?sort", aim.source) else None
        return (made, "an order that defeats a pivot from the middle") if made else None
    worst = played(_TRIAL_KEYS, _TRIAL_STEPS)[0]
    if worst < 50 * _TRIAL_KEYS or worst < 5 * played(_TRIAL_KEYS, _TRIAL_STEPS, by_chance=True)[0]:
        return None
    seconds = limits_for(aim.program, aim.jury.spec.limits).seconds
    ranks = played("full", int(_COMPARISONS.get(aim.program.language.name, _NATIVE_COMPARISONS) * seconds))[1]
    made = arranged("full", ranks) if ranks else None
    return (made, "an order that gives it a bad pivot each time") if made else None


_ATTACKS = {"fixed-hash": _against_hash, "fixed-table": _against_table, "fixed-pivot": _against_pivot}


def aimed_cases(jury: Jury, targets: Sequence[Target], seed: int, program: Program) -> list[Case]:
    """An attack that works on the first target is repeated in each subtask that its test misses."""
    found: list[Case] = []
    for name in (name for name in _ATTACKS if name not in jury.plan.without and not missing_tool(program)):
        reached: set[str] = set()
        for at, (fmt, subtask) in enumerate(targets):
            if subtask in reached:
                continue
            if hit := _ATTACKS[name](_Aim(jury, program, fmt, Source(seed, name, subtask))):
                made, why = hit
                reached |= {*made.subtasks}
                found.append(
                    Case(made.data, f"worst/{name}", f"against {program.name}: {why}", made.subtasks, True)
                )
            elif not at:
                break
    return found
