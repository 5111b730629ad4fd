"""Exports, judged by the real tools.

`.ci/judges` installs them; JUDGES_BIN lists the folders of their commands.
"""

import os
import shutil
import subprocess
from functools import cache

import pytest


@cache
def _offline():
    """The start of a command that runs another with no network, where the system allows that."""
    for prefix in (["unshare", "--net"], ["unshare", "--net", "--map-root-user"]):
        if shutil.which("unshare") and subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
            return prefix
    return None


@pytest.fixture
def judge(tmp_path):
    """judge(TOOL) gives a function that runs the tool, and returns its exit code and all that it printed."""

    def find(tool):
        path = shutil.which(tool, path=os.environ.get("JUDGES_BIN"))
        lacking = f"{tool} is not installed; .ci/judges installs it" if path is None else None
        lacking = lacking or (None if _offline() else "unshare cannot take the network away here")
        if lacking:
            (pytest.fail if os.environ.get("CI_JUDGES") else pytest.skip)(lacking)

        def run(*args, cwd=tmp_path):
            home = tmp_path / "home"
            home.mkdir(exist_ok=True)
            search = os.pathsep.join(["/usr/bin", "/bin", os.environ["PATH"]])
            environment = {
                "PATH": search,
                "HOME": str(home),
                "TMPDIR": str(home),
                "LANG": "C.UTF-8",
                "COLUMNS": "200",
            }
            done = subprocess.run(
                [*_offline(), path, *map(str, args)],
                cwd=cwd,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=600,
            )
            return done.returncode, done.stdout.decode(errors="replace")

        return run

    return find


@pytest.fixture
def exported(tk, tmp_path):
    """exported(problem, format) gives the package's folder, and the score that `tk run` gives each
    solution.
    """
    from exchange.fixtures import install

    def export(problem, format, *options):
        if isinstance(problem, str):
            name = problem
            assert tk("gen", name, "--count", 12, "--effort", 0).code == 0
        else:
            name = install(tmp_path, problem)
        done = tk("export", name, "--format", format, "--out", f"packages/{name}", *options)
        assert done.code == 0, done.err
        results = tk("run", name, "--json").json["solutions"]
        return tmp_path / "packages" / name, {os.path.basename(one["path"]): one for one in results}

    return export
