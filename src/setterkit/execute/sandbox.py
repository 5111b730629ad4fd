"""The bubblewrap command: no network, no other processes, and of the disk only what a language needs."""

from __future__ import annotations

import glob
import os
import re
import shlex
import shutil
import site
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from setterkit.execute.languages import Language
from setterkit.execute.tools import SETTINGS, tools_of

PROGRAM, SCRATCH, SUPERVISOR = "/program", "/scratch", "/tk"

# Not all of /usr: people keep their work in /usr/src and /usr/local.
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include")
_SYSTEM = (
    *(f"{top}/{part}" for top in ("/usr", "/usr/local", "") for part in _PARTS),
    *("/usr/share", "/etc/alternatives", "/etc/ld.so.cache", "/nix/store"),
)
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_PACKAGE = Path(__file__).parent.parent


@dataclass(frozen=True)
class Box:
    """One sandbox serves one program, run after run."""

    program: str | None = None  # the folder to show at PROGRAM
    shown: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    scratch_bytes: int = 256 << 20


@cache
def paths_for(language: Language) -> tuple[str, ...]:
    homes = [path for tool in tools_of(language) if tool != sys.executable for path in _home(tool)]
    return (*homes, *(path for pattern in language.reads for path in sorted(glob.glob(pattern))))


def _home(tool: str) -> Iterator[str]:
    """A tool with its libraries, but never a whole folder that may be somebody's home."""
    for path in (Path(tool), Path(tool).resolve()):
        if path.parent.name == "bin":
            yield from (str(path.parent.parent / part) for part in (*_PARTS, "conf", "release"))
        else:
            yield str(path)


@cache
def _python_paths() -> tuple[str, ...]:
    prefixes = (sys.base_prefix, sys.base_exec_prefix, sys.prefix)
    paths = [
        os.path.join(prefix, part) for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    link = sys.executable
    while os.path.islink(link):  # a virtual environment may reach its interpreter through other folders
        link = os.path.normpath(os.path.join(os.path.dirname(link), os.readlink(link)))
        paths.append(link)
    return (*paths, *site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else []))


def command(box: Box, user: int | None) -> list[str]:
    """Up to the command to run inside. Root keeps only the right to become `user`, which is done at once."""
    words = [shutil.which("bwrap") or "bwrap", "--as-pid-1", "--new-session", "--cap-drop", "ALL"]
    words += ["--unshare-pid", "--unshare-net", "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try"]
    words += ["--unshare-user"] if user is None else ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]
    words += ["--hostname", "sandbox", "--proc", "/proc", "--perms", "0755", "--dir", "/dev"]
    for device in "null", "zero", "random", "urandom":
        words += ["--dev-bind", f"/dev/{device}", f"/dev/{device}"]
    for link, number in ("fd", ""), ("stdin", "0"), ("stdout", "1"), ("stderr", "2"):
        words += ["--symlink", f"/proc/self/fd/{number}", f"/dev/{link}"]
    words += ["--symlink", SCRATCH, "/dev/shm"]  # where the C library keeps semaphores and shared memory
    words += _mounts(box.shown, box.hidden)
    if box.program is not None:
        words += ["--ro-bind", box.program, PROGRAM]
    words += ["--perms", "0755", "--dir", SUPERVISOR]
    words += ["--ro-bind", str(_PACKAGE / "execute" / "supervisor"), f"{SUPERVISOR}/supervisor"]
    words += [
        "--perms",
        "0777",
        *(["--size", str(box.scratch_bytes)] if _has_size() else []),
        "--tmpfs",
        SCRATCH,
    ]
    return [*words, "--remount-ro", "/", "--chdir", SCRATCH, "--"]


@cache
def _mounts(tools: tuple[str, ...], hidden: tuple[str, ...]) -> tuple[str, ...]:
    words: list[str] = []
    shown: list[Path] = []
    for path in sorted({Path(name) for name in (*_SYSTEM, *_python_paths(), *tools)}):
        if path.exists() and not any(map(path.is_relative_to, shown)):
            shown.append(path)
    for parent in sorted({parent for path in shown for parent in path.parents[:-1]}):
        words += ["--perms", "0755", "--dir", str(parent)]  # else as closed as the real one, such as /root
    for path in shown:
        target = path.resolve()
        if path.parent == Path("/") and target != path and any(map(target.is_relative_to, shown)):
            words += ["--symlink", str(target), str(path)]
        else:
            words += ["--ro-bind", str(path), str(path)]
    for name in _masked(hidden, tools, shown):
        words += (
            ["--tmpfs", name, "--remount-ro", name]
            if os.path.isdir(name)
            else ["--ro-bind", os.devnull, name]
        )
    if not any(path.is_relative_to("/tmp") for path in shown):
        words += ["--symlink", SCRATCH, "/tmp"]
    return tuple(words)


def _masked(hidden: tuple[str, ...], tools: tuple[str, ...], shown: list[Path]) -> list[str]:
    private = {Path(name).resolve() for name in (*hidden, str(_PACKAGE / "_bundled")) if os.path.exists(name)}
    needed = [Path(name).resolve() for name in (*_python_paths(), *tools)]
    private = {path for path in private if not any(other.is_relative_to(path) for other in needed)}
    return [
        str(top / path.relative_to(top.resolve()))
        for path in sorted(private)
        if not private.intersection(path.parents)
        for top in shown
        if top.resolve() in path.parents
    ]


@cache
def _has_size() -> bool:
    """Bubblewrap before 0.7 cannot limit a tmpfs. Its help is in its file, which is quicker read than run."""
    try:
        return b"--size BYTES" in Path(shutil.which("bwrap") or "bwrap").read_bytes()
    except OSError:
        return False


def mend(said: str) -> str | None:
    """What to do about bubblewrap's message, where that is known."""
    if "Unknown option" in said:
        return "this bubblewrap is too old: install 0.5 or later, from your system or from conda-forge"
    if not re.search("uid map|RTM_NEWADDR|namespace|Permission denied|not permitted", said):
        return None
    if _APPARMOR.exists() and _APPARMOR.read_text().strip() == "1":
        bwrap = os.path.realpath(shutil.which("bwrap") or "/usr/bin/bwrap")
        profile = shlex.quote(f'abi <abi/4.0>, profile tk-bwrap "{bwrap}" flags=(unconfined) {{ userns, }}')
        file = "/etc/apparmor.d/tk-bwrap"
        return (
            "AppArmor denies bubblewrap its namespaces. To allow them: "
            f"echo {profile} | sudo tee {file} && sudo apparmor_parser -r {file}"
        )
    return "the system or the container must allow user namespaces (sysctl user.max_user_namespaces)"


def environment(box: Box) -> dict[str, str]:
    folders = [path for path in box.shown if path.endswith("/bin") and os.path.isdir(path)]
    search = ":".join([*folders, "/usr/local/bin", "/usr/bin", "/bin"])
    packages = {"PYTHONUSERBASE": site.getuserbase()} if site.ENABLE_USER_SITE else {}
    paths = {"PATH": search, "PYTHONPATH": f"{SUPERVISOR}/supervisor/site"}
    return {**paths, **packages, "HOME": SCRATCH, "TMPDIR": SCRATCH, **SETTINGS}


def spare_user() -> int | None:
    """For root: a user that owns nothing, a new one for each sandbox, since processes are counted by user."""
    if os.getuid() != 0:
        return None
    ranges = [
        [int(word) for word in line.split()] for line in Path("/proc/self/uid_map").read_text().splitlines()
    ]
    for low, high in ((0x70000000, 0x7FFE0000), (61184, 65520)):
        if any(first <= low and high <= first + count for first, _, count in ranges):
            return low + int.from_bytes(os.urandom(4)) % (high - low)
    return None  # root in name only, in a user namespace with no other users


@cache
def kernel_counts_processes() -> bool:
    """Before Linux 5.14 the limit on processes counted all of a user's, also outside the sandbox."""
    version = [int(part) for part in os.uname().release.partition("-")[0].split(".")[:2] if part.isdigit()]
    return version >= [5, 14] or spare_user() is not None
