"""A whole Kattis package, legacy or 2025-09."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from setterkit.base.errors import UsageError
from setterkit.check.modes.kattis import flags_of
from setterkit.exchange.folder import Folder
from setterkit.exchange.formats.kattis.include import read_include
from setterkit.exchange.formats.kattis.read import groups
from setterkit.exchange.formats.kattis.read.data import read_data
from setterkit.exchange.formats.kattis.read.problem import (
    is_legacy,
    kinds_of,
    read_constants,
    read_limits,
    read_statements,
)
from setterkit.exchange.formats.kattis.read.programs import read_checker, read_program, read_solutions
from setterkit.exchange.incoming import Incoming, Site


def read_package(package: Folder, site: Site) -> Incoming:
    name, languages = site.name, site.languages
    root, problem = package.root, package.settings(package.root / "problem.yaml")
    legacy, kinds = is_legacy(problem), kinds_of(problem)
    if any(package.files(static := root / "static_validator")):
        message = "tk cannot judge a submission's source, as this folder asks"
        raise UsageError(message, package.shown(static), hint="delete the folder to import the rest")
    package.constants.update({} if legacy else read_constants(problem))

    data = read_data(package, legacy, needs_answers="interactive" not in kinds)
    args = {test: (*problem.words("validator_flags"), *(test.args or ())) for test in data.tests()}
    usual = Counter(args.values()).most_common(1)[0][0]
    tests = tuple(replace(test, args=None if own == usual else own) for test, own in args.items())
    rules, programs = read_checker(package, problem, usual, name, languages)
    for test, own in args.items() if not programs else ():
        try:
            flags_of(own)
        except ValueError as error:
            raise UsageError(str(error), test.shown if test.args else problem.shown) from None

    def grader() -> str:
        main, files = read_program(
            package, package.entries(root / "graders"), "grader", f"{name}/grader", languages
        )
        programs.update(files)
        return main

    scoring = None
    if "scoring" in kinds:
        scoring = groups.legacy_groups(package, problem, data, grader) if legacy else groups.groups_2025(data)
        if (
            rules.get("mode") != "kattis"
            and ("score" in kinds or not legacy)
            and (scale := groups.common_scale(scoring))
        ):
            rules.get("interactor", rules)["full_score"] = (
                int(scale) if scale.denominator == 1 else str(scale)
            )
    else:
        groups.require_plain_verdict(data)
    title, texts = read_statements(package, problem, site.title)
    limits, solutions = read_limits(package, problem), read_solutions(package, legacy, name, languages)
    limits += "submit: outputs\n" * ("submit-answer" in kinds)
    programs |= read_include(package, name, languages)
    return Incoming(
        problem.shown, title, texts, limits, rules, programs, solutions, tests, scoring, package.notes
    )
