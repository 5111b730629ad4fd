import random

from setterkit.loader.problem import parse_spec
from setterkit.model.expr import Const, Op, Ref
from setterkit.model.linear import build, linear, offset, slope, split
from setterkit.model.rewrite import op, substitute
from setterkit.model.values import format_values

N, M = Ref(0), Ref(1)


def random_expr(rng, depth):
    if not depth:
        return rng.choice((N, M, Const(rng.randint(-3, 3))))
    name = rng.choice(("+", "-", "*", "neg", "min"))
    return Op(name, tuple(random_expr(rng, rng.randrange(depth)) for _ in range(1 + (name != "neg"))))


def test_a_form_and_a_split_have_the_value_of_their_expression():
    rng, splits = random.Random(1), 0
    for _ in range(500):
        expr, at = random_expr(rng, 4), {N: Const(rng.randint(-9, 9)), M: Const(rng.randint(-9, 9))}
        assert substitute(build(linear(expr)), at) == substitute(expr, at)
        if parts := split(expr, N):
            splits += 1
            assert substitute(op("+", op("*", parts[0], N), parts[1]), at) == substitute(expr, at)
    assert splits > 50


def test_slopes_and_offsets():
    assert slope(op("*", N, M), N) == M
    assert slope(op("*", N, op("-", N, 1)), N) is None
    assert offset(op("-", op("*", 2, N), op("+", N, 3)), N) == -3
    assert offset(op("*", 2, N), N) is None


def test_a_size_that_is_left_out_is_solved_for():
    fmt = parse_spec(b"input: [n, 'a[2*(n-1)+n]']\nvalues: {n: 1..9, a: 0..9}").input
    assert format_values(fmt, {"a": [1, 2, 3, 4]}) == b"2\n1 2 3 4\n"
