"""The table of languages.

In a command, `{source}` is the main source file, `{binary}` the file that the build writes, `{folder}` the
folder of both, `{class}` Java's main class, `{memory}` and `{stack}` the limits in MiB, and `{python}` the
interpreter that runs `tk`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    run: tuple[str, ...]
    build: tuple[str, ...] = ()
    fallback: tuple[str, ...] = ()  # tried on a program that `build` refuses
    self_contained: bool = False  # `build` reads nothing but the program and its tool's own files
    check: tuple[str, ...] = ()  # for a language with no build: fails on a syntax error
    install: str = ""  # the mend when its tool is missing
    beside: tuple[str, ...] = ()  # suffixes of the files that a jury's program may include
    reads: tuple[str, ...] = ()  # patterns of further paths that the sandbox shows
    home: tuple[str, ...] = ()  # options that make the tool print its real folder, past a version manager
    threads: int = 0  # its runtime's own, allowed on top of the limit on processes
    time_factor: float = 1.0
    sample: str = ""  # a program that builds: if it does not, the fault is the machine's


_SYNTAX = (
    "import sys, tokenize; sys.tracebacklimit = 0; "
    "compile(tokenize.open(sys.argv[1]).read(), sys.argv[1], 'exec')"
)

PYTHON = Language(
    "python",
    (".py", ".py3"),
    run=("{python}", "{source}"),
    check=("{python}", "-I", "-S", "-c", _SYNTAX, "{source}"),
    beside=(".py",),
    sample="pass\n",
)

_JUDGE = "-DONLINE_JUDGE"  # contestants' templates switch their debugging off by it
_GCC = ("-O2", "-pipe", "-pthread", _JUDGE, "-I.", "-o", "{binary}", "{source}")
_FPC = ("-O2", "-Sgic", "-l-", "-v0e", "-XS", "-dONLINE_JUDGE", "-o{binary}", "{source}")
# Java takes each of these from the user's system unless it is given. The names differ between JDKs.
_JAVA_SETTINGS = (
    *(f"-D{name}.encoding=UTF-8" for name in ("file", "stdin", "stdout", "stderr")),
    *("-Duser.language=en", "-Duser.country=US", "-Duser.script=", "-Duser.variant=", "-Duser.timezone=UTC"),
)

_PASCAL = Language(
    "pascal",
    (".pas", ".pp"),
    build=("fpc", *_FPC),
    run=("{binary}",),
    install="install Free Pascal (Debian: apt install fp-compiler)",
    reads=("/etc/fpc*",),
    sample="begin end.\n",
)

LANGUAGES = (
    PYTHON,
    Language(
        "pypy",
        (".pypy", ".pypy3"),
        run=("pypy3", "{source}"),
        check=("pypy3", "-I", "-S", "-c", _SYNTAX, "{source}"),
        install="install PyPy (Debian: apt install pypy3)",
        beside=(".py",),
        reads=("/etc/pypy*",),
        home=("-c", "import sys; print(sys.base_prefix)"),
        sample="pass\n",
    ),
    Language(
        "c",
        (".c",),
        build=("gcc", "-std=gnu17", *_GCC, "-lm"),
        run=("{binary}",),
        install="install GCC (Debian: apt install gcc)",
        beside=(".h",),
        sample="#include <stdio.h>\nint main(void) { return 0; }\n",
    ),
    Language(
        "cpp",
        (".cpp", ".cc", ".cxx", ".c++", ".C"),
        build=("g++", "-std=gnu++20", *_GCC),
        fallback=("g++", "-std=gnu++17", *_GCC),
        run=("{binary}",),
        install="install G++ 10 or later (Debian: apt install g++)",
        beside=(".h", ".hpp", ".hh"),
        sample="#include <cstdio>\nint main() {}\n",
    ),
    Language(
        "java",
        (".java",),
        build=(
            *("javac", "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData"),
            *("-encoding", "UTF-8", "-proc:none", "-cp", ".", "-d", ".", "{source}"),
        ),
        self_contained=True,
        # A heap that starts small and has a small young part: garbage then barely counts as memory, and one
        # array can take nearly all of the limit.
        run=(
            *("java", "-XX:+UseSerialGC", "-Xms24m", "-Xmn16m", "-Xmx{memory}m", "-XX:MinHeapFreeRatio=20"),
            *(
                "-Xss{stack}m",
                "-XX:ActiveProcessorCount=1",
                "-XX:-UsePerfData",
                "-XX:+DisplayVMOutputToStderr",
            ),
            *_JAVA_SETTINGS,
            *(f"{_JUDGE}=true", "-cp", "{folder}", "{class}"),
        ),
        install="install a JDK (Debian: apt install default-jdk-headless)",
        reads=("/etc/java*",),
        threads=32,
        sample="public class Main { public static void main(String[] args) {} }\n",
    ),
    Language(
        "rust",
        (".rs",),
        build=(
            *("rustc", "--edition=2021", "-O", "-Cstrip=debuginfo"),
            *("--cfg=ONLINE_JUDGE", "--cfg=online_judge", "-o", "{binary}", "{source}"),
        ),
        run=("{binary}",),
        install="install Rust (Debian: apt install rustc)",
        home=("--print", "sysroot"),
        sample="fn main() {}\n",
    ),
    _PASCAL,
    replace(_PASCAL, name="delphi", suffixes=(".dpr",), build=("fpc", "-Mdelphi", *_FPC)),
)


def language_of(path: PurePath | str, languages: Sequence[Language] = LANGUAGES) -> Language | None:
    """By the suffix as it is written, else in any case. The first in the table wins."""
    suffix = PurePath(path).suffix
    found = (entry for form in (suffix, suffix.lower()) for entry in languages if form in entry.suffixes)
    return next(found, None)
