"""Reads a file against a format, token by token, and carries on past each fault that it can.

This is the definition of a valid file. Given a `BatchTaker`, it lets that take long stretches which
are clean; whatever the batcher declines is read here, so every message comes from this reader.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NoReturn, Protocol

from setterkit.base.text_stream import Finding
from setterkit.base.visible import visible
from setterkit.model.expr import Expr, fields_in
from setterkit.model.format import ROOT, Array, Choice, Line, Node, Repeat, Until
from setterkit.model.kind import Flaw, Kind
from setterkit.model.scalar import Frame
from setterkit.model.words import expr_text, number_text, shown
from setterkit.validate.checks import PROBLEM, Check, CheckPlan
from setterkit.validate.explain import FrameLens, breach
from setterkit.validate.findings import Stop
from setterkit.validate.plain.cursor import Cursor, LineEnded


class BatchTaker(Protocol):
    def take(self, block: Repeat | Array, done: int, most: int) -> int:
        """Reads some of the block's next rows, at most `most`, and returns how many."""
        ...


class PlainReader:
    def __init__(
        self, plan: CheckPlan, cursor: Cursor, keep: Collection[int], for_hooks: Collection[int] = ()
    ) -> None:
        """The fields of `keep` and `for_hooks` are remembered to the end; with `keep`, so is each size."""
        self.plan = plan
        self.format = fmt = plan.format
        self.cursor = cursor
        self.findings = cursor.findings
        self.batcher: BatchTaker | None = None
        self.frame = Frame(fmt)
        self.held = {*keep, *for_hooks}
        self.kept = [field.id in self.held or field.id in plan.kept for field in fmt.fields]
        paths = (fmt.path(fmt.fields[field].scope)[1:] for field in for_hooks)
        self.held_scopes = set(range(1, len(fmt.scopes))) if keep else set[int]().union(*paths)
        self.sized = self.held_scopes | plan.sized
        self.places: list[list[int]] = [[] for _ in fmt.fields]  # each kept value's offset
        self.current_places = [0] * len(fmt.fields)
        self.loose_tokens: list[int] = []  # offsets that stand for tokens which are not values
        self.totals = [0] * len(fmt.scopes)  # rows so far
        self.members = [True] * len(plan.subtasks)
        self.faulty: dict[int, int] = {}  # field -> its last row with a fault
        self.whole = True  # every value has been read, so the columns can be checked
        self.context: list[tuple[Repeat, int, int | None]] = []  # the open repeats: round, count
        self.given = [[f.id for f in fmt.fields if f.role == "given" and f.scope == s.id] for s in fmt.scopes]

    def read(self) -> None:
        try:
            self.enter(ROOT, 0)
            self.body(self.format.body)
            self.cursor.end_file()
        except Stop:
            self.whole = False

    def fault(self, code: str, message: str, name: str | None = None, offset: int | None = None) -> None:
        self.findings.add(Finding(code, self.cursor.offset if offset is None else offset, message, name))

    def enter(self, scope: int, position: int) -> None:
        frame = self.frame
        frame.rows[scope], frame.positions[scope] = self.totals[scope], position
        self.totals[scope] += 1
        for field in self.given[scope]:
            frame.values[field] = frame.columns[field][frame.rows[scope]]

    def leave(self, scope: int) -> None:
        if scope in self.sized:
            self.frame.offsets[scope].append(self.totals[scope])

    def count(self, expr: Expr) -> int:
        count = (
            self.plan.counts[expr](self.frame) if self.whole or not self.plan.counts_need_columns else None
        )
        if count is None:
            if not self.findings.hard:
                self.fault("no-count", f"the count {expr_text(self.format, expr)} has no value here")
            raise Stop
        return max(int(count), 0)

    def body(self, nodes: tuple[Node, ...]) -> None:
        for node in nodes:
            if isinstance(node, Line):
                self.line(node)
            elif isinstance(node, Choice):
                self.choice(node)
            elif isinstance(node.count, Until):
                self.until(node, node.count)
            else:
                self.repeat(node, self.count(node.count))

    def round(self, node: Repeat, done: int, count: int | None) -> int:
        """Reads one round or a batch of them, and returns how many."""
        if self.batcher and (
            taken := self.batcher.take(node, done, 1 << 40 if count is None else count - done)
        ):
            return taken
        self.enter(node.scope, done)
        self.context.append((node, done, count))
        self.body(node.body)
        self.context.pop()
        return 1

    def repeat(self, node: Repeat, count: int) -> None:
        done = idle = 0
        while done < count:
            before = self.cursor.offset
            done += self.round(node, done, count)
            idle += self.cursor.offset == before
            if idle > 1000 and self.findings.total:  # a wild count of rounds that read nothing
                raise Stop
        self.leave(node.scope)

    def until(self, node: Repeat, until: Until) -> None:
        cursor, closing = self.cursor, (until.sentinel or "").split()
        fewest, most = self.count(until.fewest), self.count(until.most)
        done = 0
        while (ahead := cursor.next_words(len(closing))) != closing or self.empty_round(node):
            if not ahead and closing and not self.empty_round(node):
                self.fault("missing-line", f"the file ends; expected the closing line '{until.sentinel}'")
                raise Stop
            before = cursor.offset
            done += self.round(node, done, None)
            if cursor.offset == before:
                break
        if not fewest <= done <= most:
            wanted = f"at least {fewest}" if done < fewest else f"at most {most}"
            self.fault(
                "rounds", f"the block that ends here has {done} round{'s' * (done != 1)}; expected {wanted}"
            )
        if closing and not self.closing_line(closing):
            self.fault("not-listed", f"expected the closing line '{until.sentinel}'", offset=cursor.start)
            raise Stop
        self.leave(node.scope)

    def closing_line(self, words: list[str]) -> bool:
        try:
            for word in words:
                if self.cursor.token(1 << 20) != word:
                    return False
                self.loose_tokens += [self.cursor.start] * all(self.kept)
        except LineEnded:
            return False
        return self.cursor.end_line() is None

    def empty_round(self, node: Repeat) -> bool:
        """Whether the next line is empty, and can be the start of a round."""
        first = node.body[0]
        may = isinstance(first, Line) and all(
            part in self.plan.may_be_empty or (isinstance(part, Array) and part.may_be_empty)
            for part in first.parts
        )
        return may and self.cursor.fill(1) and self.cursor.after(b"") == b"\n"

    def choice(self, choice: Choice) -> None:
        fields = [self.format.fields[entry.key] for entry in choice.entries]
        keys = tuple(key for entry in choice.entries for key in entry.keys)
        try:
            text = self.cursor.token(1 << 20)
        except LineEnded:
            self.file_ended(" | ".join(keys))
        if text not in keys:
            rule = replace(fields[0].rule, chars="".join(keys), words=keys)
            text = self.mended(fields[0].name, rule, text)
        chosen = next((entry for entry in choice.entries if text in entry.keys), None)
        if chosen is None:
            self.whole = False
            if any(len(entry.body) > 1 for entry in choice.entries):
                raise Stop
            self.cursor.skip_line()
            return
        for entry in choice.entries:  # a count may look at an earlier entry, which has no row this time
            if entry.scope < chosen.scope:
                self.leave(entry.scope)
        self.enter(chosen.scope, 0)
        self.accept(chosen.key, text)
        first = chosen.body[0]
        assert isinstance(first, Line)
        self.line(first, taken=1)
        self.body(chosen.body[1:])
        for entry in choice.entries:
            if entry.scope >= chosen.scope:
                self.leave(entry.scope)

    def file_ended(self, wanted: str) -> NoReturn:
        message = "the file is empty" if not self.cursor.offset else "the file ends"
        rounds = [
            f"round {done + 1} of {number_text(count)}"
            for _, done, count in self.context
            if count is not None
        ]
        self.fault(
            "missing-line",
            f"{message}; expected the line '{wanted}'" + (f" ({', '.join(rounds)})" if rounds else ""),
        )
        raise Stop

    def line(self, line: Line, taken: int = 0) -> None:
        cursor = self.cursor
        for number in range(taken, len(line.parts)):
            part = line.parts[number]
            try:
                self.field(part) if isinstance(part, int) else self.array(part)
            except LineEnded as ended:
                if cursor.fresh:
                    self.file_ended(line.text)
                if isinstance(part, int):
                    self.fault(
                        "missing-value",
                        f"the line ends here; expected '{line.text}'",
                        self.format.fields[part].name,
                    )
                else:
                    self.fault("missing-value", *ended.args)
                self.whole = False
                for lost in line.parts[number:]:
                    if isinstance(lost, int):
                        self.frame.values[lost] = None
                cursor.skip_line()
                return
        if (extra := cursor.end_line()) is not None:
            offset, last = cursor.offset, line.parts[-1] if line.parts else None
            more = cursor.skip_line()
            message = (
                f"found {more} more value{'s' * (more != 1)}, "
                f"'{visible(extra, 30)}'; expected the line to end after '{line.text}'"
            )
            if isinstance(last, Array):
                message += f", where {self.count_text(last)}"
            self.fault("extra-value", message, None, offset)

    def count_text(self, array: Array) -> str:
        if isinstance(array.count, Until):
            return f"each group has {len(array.fields)} values"
        written, value = expr_text(self.format, array.count), number_text(self.count(array.count))
        return f"the count is {value}" if written == value else f"{written} is {value}"

    def array(self, array: Array) -> None:
        is_open, done = isinstance(array.count, Until), 0
        count = 0 if isinstance(array.count, Until) else self.count(array.count)
        try:
            while self.cursor.line_goes_on() if is_open else done < count:
                if done >= count:
                    count = done + max(self.cursor.tokens_ahead() // len(array.fields), 1)
                if done and self.batcher and (taken := self.batcher.take(array, done, count - done)):
                    done += taken
                    continue
                self.enter(array.scope, done)
                for field in array.fields:
                    self.field(field)
                done += 1
        except LineEnded:
            what = "value" if len(array.fields) == 1 else "group"
            message = f"the line ends after {done} {what}{'s' * (done != 1)}, but {self.count_text(array)}"
            raise LineEnded(message, self.format.fields[array.fields[0]].name) from None
        self.leave(array.scope)

    def field(self, number: int) -> None:
        plan, cursor = self.plan, self.cursor
        rule = self.format.fields[number].rule
        if (
            number in plan.may_be_empty
            and cursor.is_at_empty_line(rule.spaced and not rule.trimmed)
            and cursor.fill(1)
        ):
            text, cursor.start = "", cursor.offset
        elif rule.spaced:
            text = cursor.rest_of_line(plan.longest[number], rule.trimmed or bool(rule.words))
        else:
            text = cursor.token(plan.longest[number])
        value = rule.read(text)
        if value is None:
            clean = self.mended(self.format.fields[number].name, rule, text)
            value = None if clean is None else rule.read(clean)
            self.whole &= value is not None
        self.accept(number, value)

    def mended(self, name: str, rule: Kind, text: str) -> Any:
        flaws, clean = rule.diagnose(text)
        if clean is not None:
            self.findings.edits.append((self.cursor.start, self.cursor.offset, clean.encode()))
        for flaw in flaws:
            if flaw.code == "leading-zero" and self.cursor.may_be_thousands(self.cursor.start):
                flaw = Flaw(flaw.code, flaw.at, f"{flaw.message}, nor a space between thousands")
            self.flaw(flaw, name, text, flaw.message)
        return clean

    def flaw(self, flaw: Flaw, name: str, text: str, message: str) -> None:
        self.findings.add(
            Finding(flaw.code, self.cursor.start + len(text[: flaw.at].encode()), message, name, flaw.fix)
        )

    def accept(self, number: int, value: Any) -> None:
        frame, plan = self.frame, self.plan
        frame.values[number], self.current_places[number] = value, self.cursor.start
        if self.kept[number]:
            frame.columns[number].append(value)
            self.places[number].append(self.cursor.start)
        if value is None:
            return
        field = self.format.fields[number]
        if flaw := field.rule.misfit(value):
            self.faulty[number] = frame.rows[field.scope]
            self.flaw(
                flaw,
                field.name,
                value if isinstance(value, str) else "",
                f"found {shown(value)}; {flaw.message}",
            )
        for check in plan.inline[number]:
            if check.owner == PROBLEM or self.members[check.owner]:
                result = check.evaluate(frame)
                if not result and result is not None:
                    self.broken(check)
        for owner, rule in plan.narrower[number]:
            self.members[owner] = self.members[owner] and rule.admits(value)

    def broken(self, check: Check) -> None:
        if check.owner != PROBLEM:
            self.members[check.owner] = False
            return
        rows, fields = self.frame.rows, self.format.fields
        # What follows from a value already reported is no fault of its own.
        if not any(self.faulty.get(used) == rows[fields[used].scope] for used in fields_in(check.test)):
            if check.condition is None:
                self.faulty[check.field] = rows[check.scope]
            elif check.is_premise:
                self.faulty.update((used, rows[fields[used].scope]) for used in fields_in(check.test))
            self.findings.add(
                breach(check, FrameLens(self.frame, self.current_places.__getitem__, self.places))
            )
