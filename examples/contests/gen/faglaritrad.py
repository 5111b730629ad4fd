from setterkit import Random


def line(rng: Random, n: int) -> dict[str, object]:
    """Each node is joined to the next."""
    u, v = zip(*rng.shuffled(rng.tree(n, "path", relabel=False)), strict=True)
    return {"M": rng.integer(2, n), "K": rng.integer(1, n), "u": u, "v": v}
