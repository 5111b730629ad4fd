import os
import subprocess
import sys
from dataclasses import replace

import pytest

from programs import linux, needs, ran
from setterkit.execute import build, compilers, pool
from setterkit.execute.languages import language_of
from setterkit.execute.program import program_from
from setterkit.execute.records import Job
from setterkit.execute.run import run

pytestmark = [linux, needs("gcc")]


def exit_code(source, *options, tool="gcc"):
    language = replace(language_of("a.c"), build=(tool, "-o", "{binary}", "{source}", *options))
    return run(Job(program_from("a.c", source.encode(), languages=[language]))).exit_code


@pytest.mark.parametrize("way", ["option", "variable", "absolute"])
@pytest.mark.parametrize("same_process", [True, False])
def test_a_changed_header_is_built_again(write, monkeypatch, way, same_process):
    for number in 3, 40:
        header = write("my lib$/q.h", f"#define K {number}\n")
        if way == "variable":
            monkeypatch.setenv("CPATH", str(header.parent))
            pool.close_all()  # supervisors keep their environment
        source = f'#include "{header if way == "absolute" else "q.h"}"\nint main() {{ return K; }}'
        assert exit_code(source, *[f"-I{header.parent}"] * (way == "option")) == number
        if not same_process:
            build._built.clear()


def test_a_new_header_that_hides_another_is_seen(write, tmp_path):
    write("first/other.h", "")
    write("second/q.h", "#define K 3\n")
    call = "#include <q.h>\nint main() { return K; }", f"-I{tmp_path}/first", f"-I{tmp_path}/second"
    assert exit_code(*call) == 3
    write("first/q.h", "#define K 4\n")
    assert exit_code(*call) == 4


def test_a_changed_library_is_linked_again(write, tmp_path):
    for number in 3, 4:
        write("k.c", f"int k(void) {{ return {number}; }}")
        subprocess.run(
            "gcc -c k.c && mkdir -p lib && ar rc libk.a k.o && cp libk.a lib", shell=True, cwd=tmp_path
        )
        assert exit_code("int k(void); int main() { return k(); }", f"-L{tmp_path}/lib", "-lk") == number


def test_the_build_of_an_unknown_compiler_is_not_kept(write, tmp_path):
    tool = write("mycc", f'#!/bin/sh\nexec gcc -I{tmp_path} "$@"\n')
    tool.chmod(0o755)
    script = "import sys; from execute.test_builds import exit_code; "
    script += f"sys.exit(exit_code('#include <q.h>\\nint main() {{ return K; }}', tool='{tool}'))"
    for number in 3, 4:
        write("q.h", f"#define K {number}\n")
        environment = {**os.environ, "PYTHONPATH": os.path.dirname(os.path.dirname(__file__))}
        assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == number


@needs("g++")
def test_what_builds_only_as_cpp17_is_accepted_with_a_remark():
    source = '#include <cstdio>\nint main() { int requires = 7; printf("%d", requires); }'
    assert ran(source, name="a.cpp").stdout == b"7"
    build._built.clear()
    assert "builds only with -std=gnu++17" in build.build(program_from("a.cpp", source.encode())).remark
    assert build.build(program_from("a.cpp", b"int main() {}")).remark == ""


def test_a_refusal_holds_no_listing():
    done = ran("#include <stdio.h>\nint f(void); int main() { return f(); }", name="a.c")
    assert (done.status, "undefined reference" in done.message, b"stdio.h" in done.stderr) == (
        "CE",
        True,
        False,
    )


@pytest.mark.parametrize("name", ["a.c", "a.cpp", "a.rs", "a.pas", "a.dpr"])
def test_on_macos_the_linker_gives_the_stack(monkeypatch, name):
    command = language_of(name).build
    assert "stack_size" not in " ".join(compilers.with_options(command))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "stack_size" in compilers.with_options(command)[-1]


@pytest.mark.parametrize(("suffix", "source"), [("c", "int main( {"), ("py", "print(")])
def test_equal_sources_are_each_refused_under_their_own_name(suffix, source):
    for name in f"ann.{suffix}", f"bob.{suffix}":
        program = program_from(name, source.encode())
        assert name.encode() in (build.syntax_error(program) or build.build(program)).stderr
