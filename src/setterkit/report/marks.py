"""The teacher's page of marks, and a page for each person that is given nothing of anyone else's."""

from __future__ import annotations

import re
from functools import partial
from urllib.parse import quote

from setterkit.report.render import render
from setterkit.report.wording import Words
from setterkit.store.entry_names import writable_name
from setterkit.workflows.contest.marks import Marks, Person

# In a Python traceback, the lines of the process that started the program.
_OUR_FRAMES = rb'(?m)^  File "(?:<string>|[^"\n]*/supervisor/\w+\.py)", line .*\n(?:    .*\n)*'


def marks_pages(marks: Marks, title: str, words: Words, folder: str) -> tuple[str, dict[str, str]]:
    """The people's pages come by their files' names in `folder`, which lies beside the teacher's."""
    shared = {"title": title, "words": words, "columns": marks.columns, "maximum": marks.maximum}
    shared["own_errors"] = partial(re.sub, _OUR_FRAMES, b"")
    pages: dict[str, str] = {}
    for person in marks.people:
        name = stem = writable_name(person.name)
        for number in range(2, len(pages) + 2):  # Windows and macOS take ann.html for Ann.html
            name = f"{stem} ({number})" if f"{name}.html".casefold() in map(str.casefold, pages) else name
        unmatched = [file for file in marks.unmatched if file.person == person.name]
        pages[f"{name}.html"] = render("person.html", person=person, unmatched=unmatched, **shared)
    links: list[tuple[Person, str]] = [
        (person, quote(f"{folder}/{name}", errors="surrogateescape"))
        for person, name in zip(marks.people, pages, strict=True)
    ]
    return render("marks.html", marks=marks, links=links, **shared), pages
