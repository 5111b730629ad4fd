"""What to do about a rejection: the line of the checker's file that would accept it, or the prompt to drop.

No verdict depends on this module.
"""

from __future__ import annotations

import os
import re
from contextlib import ExitStack
from dataclasses import replace

from setterkit.base.visible import visible
from setterkit.check.form import LAYOUT
from setterkit.check.places import decoded
from setterkit.check.records import CheckResult
from setterkit.check.rules import ALLOW, Rules
from setterkit.check.source import Source, Text, open_text

_MENDS = {"ctrl-z": "delete the mark", "odd-space": "use plain spaces"}
_REACH = 4096  # bytes, at the start of a file, in which a prompt is looked for
_LETTER = re.compile(r"[^\W\d_]")
_ASKING = re.compile(r"[^\n]{0,200}?(?:[:=?>](?=\s)|(?<!\d)[:=?>](?=-?\d))")


def advised(result: CheckResult, rules: Rules, file: str, output: Source, answer: Source) -> CheckResult:
    """`file` is the one that holds, or would hold, the `rules`."""
    if result.verdict in ("AC", "FAIL"):
        return result
    advice = _pardon(result, rules, file)
    # A pipe cannot be read again.
    lasting = all(isinstance(each, bytes) or os.path.isfile(each) for each in (output, answer))
    if advice is None and result.verdict == "WA" and not result.score and lasting:
        with ExitStack() as stack:
            if prompt := _prompt(open_text(output, stack), open_text(answer, stack)):
                advice = (
                    f"'{visible(prompt, 40)}' looks like a prompt, and a prompt counts as output: "
                    "print only the answer, and call input() with no text"
                )
    return replace(result, message=f"{result.message}; {advice}") if advice else result


def _pardon(result: CheckResult, rules: Rules, file: str) -> str | None:
    """The `allow:` line is whole, since a file can have only one."""
    codes = [flaw.code for flaw in result.flaws] if result.verdict == "PE" else []
    if mend := next((_MENDS[code] for code in codes if code in _MENDS), None):
        return f"no option allows that: {mend}"
    lines, needed = [], set(result.allow)
    if codes and not needed:
        lines.append(f"'mode: {'tokens' if LAYOUT.intersection(codes) else 'lines'}'")
        needed = {"bom"}.intersection(codes)
    if needed:
        lines.append(f"'allow: [{', '.join(each for each in ALLOW if each in needed | rules.allow)}]'")
    if not lines:
        return None
    return f"the line{'s' * (len(lines) > 1)} {' and '.join(lines)} in {file} would accept it"


def _prompt(output: Text, answer: Text) -> str | None:
    """Text at the output's start that the answer has no room for, and that asks, or precedes the answer."""
    spare = (output.end - output.start) - (answer.end - answer.start)
    found, wanted = (decoded(text.read(0, _REACH)).strip() for text in (output, answer))
    if not wanted or (spare <= 0 and len(found) <= len(wanted)):
        return None
    if (asking := _ASKING.match(found)) and asking[0][-1] not in wanted:
        return asking[0] if len(found) > asking.end() else None
    before, same, _ = " ".join(found.split()).rpartition(" ".join(wanted.split()))
    words = before.split()
    # One word before an answer of words is more likely a wrong answer, such as NO before YES.
    wordy = _LETTER.search(before) and (len(words) > 1 or not _LETTER.search(wanted))
    is_apart = not (before[-1:].isalnum() and wanted[0].isalpha()) and not before[-1:].isdigit()
    is_new = words and words[0] not in wanted.split() and words[0].upper() not in ("YES", "NO")
    return before.strip() if same and wordy and is_apart and is_new else None
