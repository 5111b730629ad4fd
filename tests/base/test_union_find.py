import random

from setterkit.base.union_find import UnionFind


def test_agrees_with_relabelling_whole_sets():
    rng, parts, labels = random.Random(1), UnionFind(), list(range(60))
    for _ in range(200):
        a, b = rng.randrange(60), rng.randrange(60)
        assert (parts.find(a) == parts.find(b)) == (labels[a] == labels[b])
        if rng.random() < 0.4:
            assert parts.join(a, b) == (labels[a] != labels[b])
            labels = [labels[b] if label == labels[a] else label for label in labels]
