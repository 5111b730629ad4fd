import io
import json
import os
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from setterkit.cli.main import run

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["TK_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["TK_DEBUG"] = "1"


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def write(tmp_path):
    """write("a/b.txt", text or bytes) puts a file into the test's workspace."""

    def put(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return put


@pytest.fixture
def tk(tmp_path, monkeypatch, capfd):
    """Calls `tk` in this process, with the test's folder as the workspace."""
    monkeypatch.chdir(tmp_path)

    def call(*args, stdin=b""):
        capfd.readouterr()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = run([str(arg) for arg in args])
        return Result(code, *capfd.readouterr())

    return call


@pytest.fixture
def tk_process(tmp_path):
    """Calls `tk` as a process of its own."""

    def call(*args, stdin=b"", **options):
        command = [sys.executable, "-m", "setterkit", *map(str, args)]
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=tmp_path, timeout=300, **options)
        return Result(done.returncode, done.stdout.decode(), done.stderr.decode())

    return call
