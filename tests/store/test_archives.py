import gzip
import io
import stat
import struct
import tarfile
import tracemalloc
import zipfile
import zlib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from packing import tar_of, zip_of
from setterkit.base.errors import UsageError
from setterkit.store import limits
from setterkit.store.entry_names import writable_name
from setterkit.store.outputs import open_outputs
from setterkit.store.tests import open_tests
from setterkit.store.unpack import open_folder

PAIR = {"1.in": b"question\n", "1.out": b"answer\n"}
PACKERS = {
    "zip": zip_of,
    "bzip2-zip": lambda files: zip_of(files, zipfile.ZIP_BZIP2),
    "lzma-zip": lambda files: zip_of(files, zipfile.ZIP_LZMA),
    "tar": tar_of,
    **{kind: lambda files, kind=kind: tar_of(files, kind) for kind in ("gz", "bz2", "xz")},
}
every_packer = pytest.mark.parametrize("pack", PACKERS.values(), ids=PACKERS)


def contents(path, name_encoding=None):
    with open_tests(path, name_encoding=name_encoding) as found:
        return [(t.name, t.input.read_bytes(), t.answer and t.answer.read_bytes()) for t in found.tests]


@every_packer
@pytest.mark.parametrize("wrapper", ["", "task/", "a/b/c/", "task\\", "./", "/", "../../", "C:\\tests\\"])
def test_wrapping_folders_and_litter_do_not_matter(write, pack, wrapper):
    litter = ["__MACOSX/._1.in", "._1.out", ".DS_Store", "x/Thumbs.db", ".git/objects/12", "~$1.in", "1.in~"]
    files = {wrapper + name: data for name, data in (PAIR | dict.fromkeys(litter, b"\0")).items()}
    path = write("upload", pack(files))
    assert contents(path) == [("1", b"question\n", b"answer\n")]
    with open_tests(path) as found:
        assert [file.litter for file in found.skipped] == [True] * len(litter)
        unpacked = found.tests[0].input
    assert not unpacked.exists()


@pytest.mark.parametrize("pack", [zip_of, tar_of])
@pytest.mark.parametrize(
    ("name", "page"), [("тест", "cp866"), ("Бұлттар", "kz1048"), ("学生", "gbk"), ("表", "shift_jis")]
)
def test_names_are_read_in_the_encoding_given(write, pack, name, page):
    path = write("upload", pack({f"{name}.in".encode(page): b"1\n"}))
    assert contents(path, page) == [(name, b"1\n", None)]


@pytest.mark.parametrize("pack", [zip_of, tar_of])
def test_names_that_are_not_utf8_are_escaped_and_still_pair(write, pack):
    files = {name.encode("cp1251"): name.encode() for name in ("а.in", "а.out", "б.in")}
    path = write("upload", pack(files))
    assert contents(path) == [("%E0", "а.in".encode(), "а.out".encode()), ("%E1", "б.in".encode(), None)]
    with open_tests(path) as found:
        assert found.tests[0].shown.endswith(r"upload/\xe0.in")
        assert ["--name-encoding" in warning for warning in found.warnings()] == [True]


def test_a_name_that_a_zip_declares_utf8_stays_so(write):
    assert contents(write("a.zip", zip_of({"қ.in": b""})), "gbk")[0][0] == "қ"


@pytest.mark.parametrize("encoding", ["klingon", "utf-16", "hex"])
def test_an_encoding_that_names_cannot_have(write, encoding):
    with pytest.raises(UsageError, match=encoding):
        contents(write("a.zip", zip_of(PAIR)), encoding)


def test_a_zips_unicode_name_field_wins(write):
    member, real = zipfile.ZipInfo("_.in"), "қ.in".encode()
    member.extra = struct.pack("<HHBL", 0x7075, 5 + len(real), 1, zlib.crc32(b"_.in")) + real
    assert contents(write("a.zip", zip_of({member: b""})))[0][0] == "қ"


def test_nested_archives_and_compressed_files(write):
    inner = tar_of({"1.in.gz": gzip.compress(b"question\n"), "1.out": b"answer\n"}, "gz")
    path = write("folder/outer.zip", zip_of({"tests.tar.gz": inner}))
    assert contents(path) == contents(path.parent) == [("1", b"question\n", b"answer\n")]


def test_two_entries_of_one_name_both_count(write):
    path = write("a.tar", tar_of({"1.in": b"a", "./1.in": b"b"}))
    assert contents(path) == [("1", b"a", None), ("1~2", b"b", None)]


def test_links_are_followed_only_inside_the_archive(write):
    secret = write("outside.txt", "secret")

    def link(name, target, kind=tarfile.SYMTYPE):
        member = tarfile.TarInfo(name)
        member.type, member.linkname = kind, str(target)
        return {member: b""}

    files = {"t/1.in": b"x"} | link("t/2.in", "1.in") | link("t/3.in", "t/1.in", tarfile.LNKTYPE)
    files |= link("t/4.in", secret) | link("t/5.in", "../outside.txt") | link("t/6.in", "6.in")
    path = write("a.tar", tar_of(files | link("t/7.in", "", tarfile.FIFOTYPE)))
    assert contents(path) == [(name, b"x", None) for name in "123"]
    member = zipfile.ZipInfo("8.in")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    with open_tests(path, write("b.zip", zip_of({member: bytes(secret)}))) as found:
        assert [Path(file.shown).name for file in found.skipped] == [f"{n}.in" for n in range(4, 9)]


def test_links_are_followed_only_inside_the_folder(write, tmp_path):
    secret, folder = write("up-private/1.in", "secret"), write("up/t/1.in", "x").parent
    (folder / "door").symlink_to(secret.parent)
    targets = ["1.in", "../t/2.in", secret, "../../up-private/1.in", "door/1.in", "4.in"]
    for number, target in enumerate(targets, 2):
        (folder / f"{number}.in").symlink_to(target)
    (folder / "more.zip").symlink_to(write("more.zip", zip_of(PAIR)))
    (folder / "1.out").symlink_to(secret)
    (tmp_path / "named").symlink_to("up")
    assert contents(tmp_path / "named") == [(name, b"x", None) for name in "123"]
    with open_tests(folder) as found, open_outputs(folder, found.tests) as outputs:
        assert not outputs.by_test
        assert {line.split(": ")[-1] for line in outputs.warnings} == {"a link that leads outside the folder"}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.zip", b"Rar!\x1a\x07\x00", "RAR archive, not a ZIP"),
        ("a.zip", b"Rar!\x1a\x07\x01\x00", "RAR archive, not a ZIP"),
        ("a.rar", b"Rar!\x1a\x07\x00", "RAR archive"),
        ("a.tar.gz", b"7z\xbc\xaf\x27\x1c", "7"),
        ("a.zip", b"", "empty"),
        ("a.zip", b"3 4\n", "not a ZIP"),
        ("a.zip", zip_of(PAIR)[:-30], "damaged"),
        ("a.zip", zip_of(PAIR, zipfile.ZIP_STORED).replace(b"answer", b"ANSWER"), "damaged"),
        ("a.zip", zip_of(PAIR).replace(b"\x14\0\0\0\x08\0", b"\x14\0\1\0\x08\0"), "encrypted"),
        ("a.zip", zip_of(PAIR).replace(b"\x14\0\0\0\x08\0", b"\x14\0\0\0\x09\0"), "method"),
        ("a.tar", tar_of(PAIR)[:1024], "damaged"),
        ("a.tar", tar_of(PAIR).replace(b"1.out", b"2.out"), "damaged"),
        ("a.tgz", tar_of(PAIR, "gz")[:-8] + bytes(8), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_archives_name_the_cause(write, name, data, cause):
    with pytest.raises(UsageError) as caught:
        contents(write(name, data))
    assert cause in caught.value.message
    assert caught.value.path.endswith(name)


@given(st.sampled_from([pack(PAIR) for pack in PACKERS.values()]), st.data())
def test_damage_never_crashes(tmp_path_factory, packed, data):
    damaged = bytearray(packed)
    for place in data.draw(st.lists(st.integers(0, min(len(packed), 2048) - 1), min_size=1, max_size=3)):
        damaged[place] = data.draw(st.integers(0, 255))
    path = tmp_path_factory.getbasetemp() / "damaged.zip"
    path.write_bytes(damaged)
    try:
        assert len(contents(path)) <= 2
    except UsageError as error:
        assert error.path.startswith(str(path))


@every_packer
def test_limits_on_size_and_entries_span_nested_archives(write, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    monkeypatch.setattr(limits, "MAX_ENTRIES", 10)
    for files, cause in (({"1.in": bytes(60_000)}, "GiB"), ({f"{n}.in": b"" for n in range(6)}, "entries")):
        inner = zip_of(files)
        assert len(contents(write("upload", pack({"a.zip": inner})))) == len(files)
        with pytest.raises(UsageError, match=cause):
            contents(write("upload", pack({"a.zip": inner, "b.zip": inner})))


def test_a_bomb_is_refused_by_its_ratio(write, monkeypatch):
    monkeypatch.setattr(limits, "ANY_RATIO_BYTES", 1 << 20)
    assert len(contents(write("1.in.gz", gzip.compress(b"0" * 2**20)))) == 1
    assert len(contents(write("1.in.gz", gzip.compress(b"0" * 2**21, compresslevel=0)))) == 1
    with pytest.raises(UsageError, match="250 times"):
        contents(write("1.in.gz", gzip.compress(b"0" * 2**21)))


def test_limits_on_nesting(write):
    packed = zip_of(PAIR)
    for _ in range(limits.MAX_ARCHIVE_DEPTH - 1):
        packed = zip_of({"a.zip": packed})
    assert len(contents(write("a.zip", packed))) == 1
    with pytest.raises(UsageError, match="nested deeper"):
        contents(write("a.zip", zip_of({"a.zip": packed})))
    with pytest.raises(UsageError, match="folders"):
        contents(write("a.zip", zip_of({"a/" * 1000 + "1.in": b""})))


def test_a_tar_header_cannot_claim_all_memory(write):
    member = tarfile.TarInfo("x")
    member.type, member.size = tarfile.GNUTYPE_LONGNAME, 4 << 30
    with pytest.raises(UsageError, match="header is too long"):
        contents(write("a.tar", member.tobuf() + bytes(1024)))


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_large_entry_streams(write, method):
    size, packed = 24 << 20, io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as archive:
        archive.writestr("1.in", b"0 " * 4 * (size // 8) if method == zipfile.ZIP_DEFLATED else bytes(size))
    path = write("a.zip", packed.getvalue())
    tracemalloc.start()
    try:
        with open_tests(path) as found:
            assert found.tests[0].input.stat().st_size == size
        assert tracemalloc.get_traced_memory()[1] < size
    finally:
        tracemalloc.stop()


def test_a_package_unpacks_inside_its_folder(write):
    packed = zip_of({"../../x/a.txt": b"a", "inner.zip": b"b", b"\xe0": b"c", b"\xe1": b"d"})
    with open_folder(write("a.zip", packed)) as (folder, warnings):
        files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    assert files == {"x/a.txt": b"a", "inner.zip": b"b", "%E0": b"c", "%E1": b"d"}
    assert ["--name-encoding" in warning for warning in warnings] == [True]


@given(st.lists(st.sampled_from(["..", "/", "\\", "C:", "nul", ".", " ", "a", "\0", "я" * 200])).map("".join))
def test_a_writable_name_is_plain_on_every_system(name):
    for part in writable_name(name).split("/"):
        assert 0 < len(part.encode()) < 255
        assert part.rstrip(". ") == part
        assert not set(part) & set("\\:\0")
        assert part.split(".")[0] != "nul"


@pytest.mark.parametrize(
    "naming", ["{:03}.out", "{}.out", "me/{}.txt", "output{}.txt", "clouds{:02}.OUT", "{}"]
)
def test_outputs_match_their_tests(write, tmp_path, naming):
    for number in (1, 2, 10):
        write(f"tests/{number:03}.in", "")
    path = write("mine.zip", zip_of({naming.format(n): b"%d" % n for n in (1, 10, 11)}))
    with open_tests(tmp_path / "tests") as found, open_outputs(path, found.tests) as outputs:
        assert {name: file.path.read_text() for name, file in outputs.by_test.items()} == {
            "001": "1",
            "010": "10",
        }
        assert [file.name for file in outputs.unmatched] == [naming.format(11)]


def test_the_jurys_answer_never_stands_in_for_a_missing_output(write, tmp_path):
    for name in ("01", "01.a", "02", "02.a", "01.out"):
        write(f"tests/{name}", "")
    with open_tests(*(tmp_path / "tests").glob("0?"), *(tmp_path / "tests").glob("*.a")) as found:
        with open_outputs(tmp_path / "tests", found.tests) as outputs:
            assert {name: file.name for name, file in outputs.by_test.items()} == {"01": "01.out"}
        (tmp_path / "tests/01.out").unlink()
        with open_outputs(tmp_path / "tests", found.tests) as outputs:
            assert sorted(outputs.by_test) == ["01", "02"]


def test_an_output_keeps_its_group(write, tmp_path):
    for name in ("g1/1.in", "g2/1.in"):
        write(f"tests/{name}", "")
    path = write("mine.zip", zip_of({"me/g2/1.out": b""}))
    with open_tests(tmp_path / "tests") as found, open_outputs(path, found.tests) as outputs:
        assert list(outputs.by_test) == ["g2/1"]
