from setterkit import Random

LIMIT = 10**6


def shifted(rng: Random, n: int, ships: int) -> dict[str, object]:
    """The second picture is the first one moved, but for the ships."""
    xs = rng.array(n + ships, -LIMIT // 2, LIMIT // 2, distinct=True)
    points = list(zip(xs, rng.array(n + ships, -LIMIT // 2, LIMIT // 2), strict=True))
    dx, dy = rng.array(2, -LIMIT // 2, LIMIT // 2)
    x, y = zip(*rng.shuffled(points[:n]), strict=True)
    moved_x, moved_y = zip(*rng.shuffled([(a + dx, b + dy) for a, b in points[ships:]]), strict=True)
    return {"x": x, "y": y, "X": moved_x, "Y": moved_y}
