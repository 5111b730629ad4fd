"""Inputs that world-tour's limits alone seldom reach."""


def bonus_decides(rng, players=10, problems=10):
    """The totals differ only by the bonus."""
    points = [100 * value for value in rng.array(problems, 5, 25, "few")]
    solved = set(rng.sample(range(problems), rng.integer(problems // 3, problems - 1)))
    rows = []
    for _ in range(players):
        # Each player has solved as many problems of each worth, but not the same ones.
        own = set()
        for worth in sorted(set(points)):
            alike = [j for j in range(problems) if points[j] == worth]
            own.update(rng.sample(alike, len(solved.intersection(alike))))
        rows.append("".join("o" if j in own else "x" for j in range(problems)))
    return {"M": problems, "A": points, "S": rows}


def needs_everything(rng, players=10, problems=10):
    """The first player needs every problem, since the last lacks only the cheapest."""
    points = [100 * value for value in rng.array(problems, 5, 25)]
    cheapest = points.index(min(points))
    leader = "".join("x" if j == cheapest else "o" for j in range(problems))
    others = [row[:cheapest] + "x" + row[cheapest + 1 :] for row in rng.grid(players - 2, problems, "ox")]
    return {"M": problems, "A": points, "S": ["x" * problems, *others, leader]}
