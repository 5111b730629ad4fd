from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from contest_inputs import CASES, MAKERS, text_of
from setterkit import Random
from setterkit.jury.jury import open_jury
from setterkit.loader.parse import fold
from setterkit.model.expr import Const
from setterkit.model.values import format_values
from setterkit.store.modules import load_module
from setterkit.validate.api import is_valid

WORKSPACE = Path(__file__).parents[2] / "examples" / "contests"
NAMES = sorted(path.stem for path in (WORKSPACE / "validators").glob("*.yaml"))


@cache
def problem_named(name):
    return open_jury(WORKSPACE, name)


def format_of(problem, subtask):
    return next((s.input for s in problem.spec.subtasks if s.name == subtask), problem.spec.input)


def looser_parts(rule):
    """For each part of a value's rule: its name, its attribute, and a value that lets the test's input by."""
    if not rule.textual:
        yield "low", "low", fold("-", rule.low, Const(1))
        yield "high", "high", fold("+", rule.high, Const(3))  # far enough for the next prime
        if rule.fractional:
            yield "decimals", "max_places", rule.max_places + 1
    elif rule.words:
        yield "words", "words", rule.words
    elif rule.automaton:
        yield "pattern", "automaton", None
    else:
        yield "chars", "chars", "".join(dict.fromkeys(rule.chars + "#bc"))
        yield "short", "low", fold("-", rule.low, Const(1))
        yield "long", "high", fold("+", rule.high, Const(1))


def rules_of(fmt):
    """Each rule by name: what it says, and the format without it."""
    rules = {}
    for field in (field for field in fmt.fields if field.is_token):
        for part, attribute, looser in looser_parts(field.rule):
            changed = replace(field, rule=replace(field.rule, **{attribute: looser}))
            fields = tuple(changed if other is field else other for other in fmt.fields)
            rules[f"{field.label} {part}"] = getattr(field.rule, attribute), replace(fmt, fields=fields)
    for text in (condition.text for condition in fmt.conditions):
        rules[text] = text, replace(fmt, conditions=tuple(c for c in fmt.conditions if c.text != text))
    for hook in fmt.hooks:
        rules[hook.function] = hook, replace(fmt, hooks=tuple(h for h in fmt.hooks if h is not hook))
    if fmt.graphs:
        (graph,) = fmt.graphs
        rules["graph"] = {word.name for word in graph.constraints}, replace(fmt, graphs=())
    return rules


def test_most_of_the_thirty_need_no_python():
    specs = [problem_named(name).spec for name in NAMES]
    plain = [spec for spec in specs if not (WORKSPACE / "validators" / f"{spec.name}.py").exists()]
    assert (len(specs), len(plain)) == (30, 25)
    assert sorted(MAKERS) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_each_rule_has_an_input_that_breaks_it(name):
    problem = problem_named(name)
    assert problem.validate(text_of(name, {})).ok
    own = rules_of(problem.spec.input)
    expected = {(None, rule) for rule in own}
    for subtask in problem.spec.subtasks:
        rules = rules_of(subtask.input)
        expected |= {(subtask.name, r) for r in rules if r not in own or rules[r][0] != own[r][0]}
    assert {(case.subtask, case.rule) for case in CASES if case.problem == name} == expected


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.problem}-{case.subtask or ''}-{case.rule}")
def test_an_input_that_breaks_one_rule_is_rejected(case):
    problem, data = problem_named(case.problem), text_of(case.problem, case.arguments)
    validation = problem.validate(data)
    if case.subtask is None:
        assert not validation.ok
    else:
        assert validation.ok
        assert case.subtask not in validation.subtasks
    if not case.tied:
        _, without_it = rules_of(format_of(problem, case.subtask))[case.rule]
        assert is_valid(without_it, data, problem.guarantees)
    elif case.subtask is None and case.rule != "graph":
        assert case.rule.split()[0] in [fault.name for fault in validation.problems]


@pytest.mark.parametrize(
    ("name", "generator", "arguments", "subtask"),
    [
        ("bonsai", "any_tree", {"n": 30}, "small"),
        ("bonsai", "twins", {"n": 30}, "rooted"),
        ("faglaritrad", "line", {"n": 30}, "line"),
        ("lassmeden", "comings_and_goings", {"n": 5, "q": 100}, "full"),
        ("planetbacke", "no_plateau", {"size": 7}, "no-plateau"),
        ("stjarnbilder", "shifted", {"n": 30, "ships": 1}, "one-ship"),
        ("tomosynthesis", "in_cells", {"n": 30}, None),
    ],
)
def test_each_generator_makes_inputs_of_its_subtask(name, generator, arguments, subtask):
    problem = problem_named(name)
    function = getattr(load_module(problem.files.file("gen", ".py"), name), generator)
    for seed in range(3):
        data = format_values(problem.spec.input, function(Random(seed), **arguments))
        validation = problem.validate(data)
        assert validation.ok
        assert subtask is None or subtask in validation.subtasks
