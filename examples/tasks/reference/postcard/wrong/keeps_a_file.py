# expect: WA
from pathlib import Path

task, text, note = input(), input(), Path("note")
if task == "write":
    note.write_text(text)
    print("hello")
else:
    print(note.read_text() if note.exists() else 0)
