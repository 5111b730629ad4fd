"""What still stands between a jury and a finished contest: in tests, solutions, limits and statements."""

from __future__ import annotations

from importlib.util import find_spec

from setterkit.execute.executor import Executor
from setterkit.jury.jury import Jury
from setterkit.statement.pdf import pdf_of
from setterkit.workflows.audit.examine import audit_tests
from setterkit.workflows.audit.records import Audit
from setterkit.workflows.contest.booklet import main_language
from setterkit.workflows.contest.standing import Round, Standing, Todo
from setterkit.workflows.limits.propose import propose
from setterkit.workflows.progress import Progress
from setterkit.workflows.sets import open_set
from setterkit.workflows.statement.build import languages_of, open_statement

COLUMNS = ("description", "tests", "solutions", "time limit", "statement")
# The column of each finding that is not about the tests.
_ABOUT = {
    **dict.fromkeys(("guess", "unread"), "description"),
    **dict.fromkeys(("disagreement", "too-slow", "unexpected", "unjudged", "no-reference"), "solutions"),
}


def audit_round(round: Round, executor: Executor, progress: Progress, effort: int) -> None:
    def tests(jury: Jury, standing: Standing) -> None:
        standing.cells["description"] = "ok"
        with open_set(jury, None, executor, progress) as found:
            audit = audit_tests(
                jury, found, jury.files.testset_dir, executor, effort=effort, progress=progress
            )
            for one in audit.findings:
                if one.weak:
                    about = "statement" if "statement" in one.code else _ABOUT.get(one.code, "tests")
                    standing.todo.append(Todo(about, one.message, one.advice))
                else:
                    standing.notes.append(one.message)
            standing.cells["tests"] = str(len(audit.tests))
            standing.cells["solutions"] = f"{len(audit.right)} right, {len(audit.wrong)} wrong"
            standing.facts["count"] = len(audit.tests)
            with standing.trying("time limit", jury):
                _time_limit(jury, audit, standing, progress)

    def statements(jury: Jury, standing: Standing) -> None:
        standing.facts["languages"] = has = languages_of(jury)
        standing.cells["statement"] = ", ".join(has)
        for language in dict.fromkeys((*wanted, *has)):
            with standing.trying("statement", jury):
                statement = open_statement(jury, language, executor)
                statement.require_sound()
                if find_spec("typst"):
                    pdf_of(statement)

    wanted = round.contest.languages or (main_language(round),)
    round.each("tests", tests)
    round.each("statement", statements)


def _time_limit(jury: Jury, audit: Audit, standing: Standing, progress: Progress) -> None:
    """The audit's own runs shared the cores, so the solutions are timed anew."""
    present, judgement = jury.spec.limits.seconds, audit.judgement
    if not (judgement and jury.has_reference) or judgement.fault:
        return
    proposal = propose(jury, jury.solutions, judgement.tests, progress, try_present=True)
    standing.cells["time limit"] = f"{present:g} s"
    standing.facts |= {"time": present, "proposed_time": proposal.time}
    if proposal.time and not proposal.present_fits:
        message = f"{present:g} s leaves too little room on one side; {proposal.time:g} s fits"
        standing.todo.append(Todo("time limit", message, f"`tk limits {jury.name} --write` sets it"))
    elif proposal.faults:
        message = f"no time limit fits: {'; '.join(proposal.faults)}"
        standing.todo.append(Todo("time limit", message, f"`tk limits {jury.name}` shows the times"))
