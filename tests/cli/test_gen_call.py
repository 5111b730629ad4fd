import random

import typer

from setterkit.cli import gen_command
from setterkit.cli.app import build_app
from setterkit.cli.gen_call import direct_call

WORDS = [
    *("p", "--", "--json", "--no-answers", "--no-answers=1", "--count 3", "--count=007", "--count x", "-n 2"),
    *("--seed -4", "--seed 0", "--seed 1_0", "--seed=", "--effort 0", "--effort", "--subtask a", "--out d"),
]


def test_a_call_read_directly_is_the_one_that_typer_reads(tk, monkeypatch):
    calls, direct = [], 0
    monkeypatch.setattr(gen_command, "run_call", calls.append)
    typer_command = typer.main.get_command(build_app(["gen"]))
    for seed in range(400):
        rng = random.Random(seed)
        rest = " ".join(rng.choices(WORDS, k=rng.randint(0, 4))).split()
        args = [*rng.choice([[], ["-C", "."], ["-C", "none"]]), "gen", "p", *rest]
        if call := direct_call(args):
            typer_command(args, standalone_mode=False)
            assert calls.pop() == call, args
            direct += 1
    assert direct > 50
