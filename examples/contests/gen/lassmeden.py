"""Events in which only a resident leaves."""

from setterkit import Random


def comings_and_goings(rng: Random, n: int | None = None, q: int | None = None) -> dict[str, object]:
    """Keys arrive, leave in any order, and are asked about."""
    most = rng.choice([10, 300, 5000])
    n, q = n or rng.integer(1, most), q or rng.integer(1, most)
    keys: list[tuple[int, int]] = []
    events: list[tuple[int, int | None, int | None, int | None]] = []
    for kind in rng.array(q, 1, 3):
        if kind == 1:
            events.append((1, rng.integer(1, n), None, None))
        elif kind == 3 and keys:
            at = rng.integer(0, len(keys) - 1)
            keys[at], keys[-1] = keys[-1], keys[at]
            events.append((3, None, *keys.pop()))
        else:
            b = rng.integer(1, n)
            keys.append((rng.integer(0, b - 1), b))
            events.append((2, None, *keys[-1]))
    return {"N": n, **dict(zip(("kind", "x", "a", "b"), zip(*events, strict=True), strict=True))}
