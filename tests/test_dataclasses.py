"""tk's own decorator makes classes that behave as the standard one's."""

import copy
import dataclasses
import inspect
import pickle

import pytest

from setterkit import Fault, Validation, _dataclasses


def classes(module):
    @module.dataclass(frozen=True)
    class Frozen:
        hash: int
        rest: tuple = ()

    @module.dataclass
    class Open:
        name: str
        items: list = module.field(default_factory=list)

        def __post_init__(self):
            self.items.append(self.name)

    @module.dataclass(eq=False)
    class Single:
        value: int

    return Frozen, Open, Single


def outcome(call, *args):
    try:
        return repr(call(*args))
    except (TypeError, AttributeError) as error:
        return type(error)


@pytest.mark.parametrize(
    "use",
    [
        lambda f, o, s, m: (f(1), f(rest=(2,), hash=1), o("a"), o("b"), o("c", [1]), s(1)),
        lambda f, o, s, m: (f(1) == f(1), f(1) == f(2), f(1) == (1, ()), o("a") == o("a"), s(1) == s(1)),
        lambda f, o, s, m: (hash(f(1, (2,))), len({s(1), s(1)})),
        lambda f, o, s, m: hash(o("a")),
        lambda f, o, s, m: f(),
        lambda f, o, s, m: f(1, (), 3),
        lambda f, o, s, m: setattr(f(1), "hash", 2),
        lambda f, o, s, m: delattr(f(1), "hash"),
        lambda f, o, s, m: (m.replace(f(1), rest=(5,)), dataclasses.replace(o("a"), name="b")),
        lambda f, o, s, m: m.replace(f(1), other=2),
        lambda f, o, s, m: (dataclasses.asdict(f(1, (o("a"),))), [x.name for x in dataclasses.fields(o)]),
        lambda f, o, s, m: (list(inspect.signature(f).parameters), f.__match_args__, copy.deepcopy(f(1))),
    ],
)
def test_as_the_standard_ones(use):
    assert outcome(use, *classes(_dataclasses), _dataclasses) == outcome(
        use, *classes(dataclasses), dataclasses
    )


def test_a_public_record_pickles_and_is_a_dataclass():
    record = Validation(False, (), (Fault("range", 1, 2, "too large"),))
    assert pickle.loads(pickle.dumps(record)) == record
    assert dataclasses.asdict(record)["problems"][0]["column"] == 2
