import os
from functools import partial

import pytest

from programs import alive, eventually, linux, marker, ran
from setterkit.base.errors import JuryError
from setterkit.execute.executor import LocalExecutor
from setterkit.execute.workers import in_processes


def mapped(elsewhere):
    """The first call holds this process for so long that the second goes to a worker."""
    call = f"__import__('time').sleep(0.2) if __import__('os').getpid() == {os.getpid()} else {elsewhere}"
    with in_processes(LocalExecutor(2)) as workers:
        return list(workers.map(eval, [call] * 2))


def test_a_worker_may_print():
    assert set(mapped("print('noise', flush=True) or 7")) == {None, 7}


@pytest.mark.parametrize(
    ("call", "kind"), [("int('x')", ValueError), ("__import__('os')._exit(1)", JuryError)]
)
def test_an_error_or_a_death_reaches_the_caller(call, kind):
    with pytest.raises(kind):
        mapped(call)


@linux
def test_leaving_early_ends_a_workers_program():
    name, naming = marker()
    sources = ["import time; time.sleep(0.2)", naming + "import time; time.sleep(600)"]
    with in_processes(LocalExecutor(2)) as workers:
        results = workers.map(partial(ran, wall_seconds=600), sources)
        assert next(results).ok
        eventually(lambda: alive(name))
        results.close()
    assert not alive(name)
