"""How a Kattis package scores its groups, in both versions of the format."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.exchange.folder import Folder, Settings, number_of
from setterkit.exchange.formats.kattis.read.data import DataFolder
from setterkit.exchange.formats.kattis.read.problem import kinds_of
from setterkit.jury.scoring import most_of
from setterkit.loader.problem import MAX_SUBTASKS
from setterkit.model.roster import ScoreGroup


def require_plain_verdict(data: DataFolder) -> None:
    """In a pass-fail problem, we reject a solution that fails any test."""
    for own in (folder.own for folder in data.walk()):
        odd = {"accept_if_any_accepted", "always_accept"}.intersection(own.words("grader_flags"))
        if odd or own.text("grading") == "custom" or "max_score" in own.data:
            hint = "add 'type: scoring' to problem.yaml, or delete the settings"
            raise UsageError("this grades a group, but the problem is pass-fail", own.shown, hint=hint)


def _subtasks(secret: DataFolder, groups: list[DataFolder]) -> dict[str, str]:
    """The names of the folders that become subtasks. Any other group is named by its path."""
    apart = len(secret.items) == len(groups) <= MAX_SUBTASKS - 1
    return {folder.path: folder.name for folder in (groups if apart else [secret])}


def legacy_groups(
    package: Folder, problem: Settings, data: DataFolder, grader: Callable[[], str]
) -> ScoreGroup:
    secret, whole = data.folders()[-1], problem.section("grading")
    names, gives_points = _subtasks(secret, secret.folders()), "score" in kinds_of(problem)
    if whole.choice("objective", "max", "min") == "min":
        raise UsageError("the best score here is the least, and tk's is the greatest", problem.shown)
    # Old packages have these in problem.yaml, and there they hold for every group.
    older = {
        key: held for key, held in whole.data.items() if key in ("accept_score", "reject_score", "range")
    }
    if on_reject := {"first_error": "break", "grade": "continue"}.get(whole.text("on_reject")):
        older["on_reject"] = on_reject

    def group(folder: DataFolder) -> ScoreGroup:
        settings = Settings({**folder.settings.data, **older}, folder.settings.shown)
        flags, custom = (
            settings.words("grader_flags"),
            settings.choice("grading", "default", "custom") == "custom",
        )

        def last(*modes: str) -> str:
            return next((flag for flag in reversed(flags) if flag in modes), modes[0])

        for empty in (inner for inner in folder.folders() if not any(inner.tests()) and folder is not data):
            package.notes.append(f"{package.named}/{empty.path} is left out: it has no test")
        inner = [item for item in folder.items if not isinstance(item, DataFolder) or any(item.tests())]
        verdicts = last("worst_error", "no_errors", "first_error", "always_accept")
        made = ScoreGroup(
            names.get(folder.path, f"{folder.path}/"),
            tuple(group(item) if isinstance(item, DataFolder) else item.shown for item in inner),
            last("sum", "avg", "min", "max"),
            settings.number("accept_score", 1),
            settings.number("reject_score", 0),
            accepts="always"
            if verdicts == "always_accept"
            else "any"
            if "accept_if_any_accepted" in flags
            else "all",
            worst=verdicts != "first_error",
            stops=settings.choice("on_reject", "break", "continue") == "break",
            grader=(grader(), *flags) if custom else (),
        )
        if folder is data and not custom:
            made = _with_samples(made, "ignore_sample" in flags, "sample" in names.values())
        # Where a program gives the points, only `range` tells how many there are.
        if not (gives_points or any(each.grader for each in made.groups())):
            return made
        most = number_of(((settings if custom else folder.own).words("range") or [""])[-1])
        if most is None and custom:
            raise settings.error("range", "two numbers, to tell the most that the custom grader gives")
        if most is None and folder is data:
            package.notes.append(f"{data.own.shown} has no 'range', so the greatest score is a guess")
        return replace(made, most=most)

    return group(data)


def _with_samples(root: ScoreGroup, ignored: bool, name_taken: bool) -> ScoreGroup:
    """Ignored samples earn nothing, but a failure there still stops a root that breaks."""
    sample, secret = root.items[0], root.items[-1]
    if sample is secret or isinstance(sample, str):
        return root
    if ignored:
        return replace(root, items=(replace(sample, weight=Fraction(0)), secret), scoring="sum")
    name = "sample" if most_of(sample) and not name_taken else sample.name
    return replace(root, items=(replace(sample, name=name), secret))


def groups_2025(data: DataFolder) -> ScoreGroup:
    secret = data.folders()[-1]
    folders = [folder for folder in secret.folders() if folder.configured]
    if folders and len(folders) < len(secret.items):
        message = "data/secret has groups, so it may hold no test and no folder without test_group.yaml"
        raise UsageError(message, secret.own.shown)
    names, earlier = _subtasks(secret, folders), {"sample": "data/sample/"}

    def group(folder: DataFolder, *scorings: str) -> ScoreGroup:
        own, inner = folder.own, folders if folder is secret else []
        if old := {"scoring", "static_validation_score"}.intersection(own.data):
            raise UsageError(f"tk cannot score by '{min(old)}'", own.shown)
        if unknown := [name for name in own.words("require_pass") if name not in earlier]:
            raise own.error("require_pass", f"sample or an earlier group; found '{visible(unknown[0], 40)}'")
        requires = tuple(earlier[name] for name in own.words("require_pass"))
        scoring = own.choice("score_aggregation", *scorings).replace("pass-fail", "all")
        tests = [] if inner else [test.shown for test in folder.tests()]
        items: list[str | ScoreGroup] = [*tests, *(group(each, "pass-fail", "sum", "min") for each in inner)]
        if not items:
            raise UsageError("this group has no test", own.shown, hint="if a script generates them, run it")
        name = earlier[folder.path.removeprefix("data/")] = names.get(folder.path, f"{folder.path}/")
        made = ScoreGroup(name, tuple(items), scoring, bounded=True, requires=requires)
        if own.text("max_score", "100" if folder is secret else "unbounded") == "unbounded":
            if inner and scoring != "all":
                return made
            message = "this group's score has no upper bound, and a subtask's must have one"
            raise UsageError(message, own.shown, hint="give it a max_score")
        most = own.number("max_score", 100)
        if not inner or scoring == "all":
            return replace(made, each=most / len(items) if scoring == "sum" else most, most=most)
        if most_of(made) > most:
            raise own.error("max_score", f"at least the {most_of(made)} points that the groups give")
        return made

    samples = tuple(test.shown for test in data.tests() if test.sample)
    sample = ScoreGroup("data/sample/", samples, weight=Fraction(0))
    return ScoreGroup("data/", (sample, group(secret, "sum", "pass-fail", "min")), "sum")


def common_scale(root: ScoreGroup) -> Fraction | None:
    """What a checker's points are out of, if that is the same on every test that counts."""
    ignored = {inner.name for group in root.groups() if not group.weight for inner in group.groups()}
    scales: set[Fraction | None] = set()
    for group in root.groups():
        if group.name not in ignored and most_of(group) and any(isinstance(i, str) for i in group.items):
            told = most_of(group) == most_of(replace(group, most=None))
            scales.add(most_of(group) if group.needs_all else group.each if told else None)
    return scales.pop() if len(scales) == 1 else None
