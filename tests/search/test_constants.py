import pytest

from setterkit.search.constants import scanned_vocabulary

SOURCES = {
    "cpp": '#include "x.h"\nlong M = 1e9 + 7, x7 = 1LL << 40, h = 0xFF; // 77\nputs("Yes\\n"); c == \'#\';',
    "java": "long M = 1_000_000_007L, b = 1L << 40; /* 77 */ int h = 0xff; f(\"Yes%d\", '#');",
    "rust": "fn f(x: &'a i64) { 1_000_000_007i64; 1u64 << 40; 255usize; println!(\"Yes {}\", '#'); }",
    "pascal": "const M = 1000000007; B = 1 shl 40; { 77 } H = $FF; begin writeln('Yes', '#') end.",
}


@pytest.mark.parametrize("language", SOURCES)
def test_a_compiled_program_lends_its_constants(language):
    found = scanned_vocabulary(SOURCES[language], language)
    assert (found.numbers, found.words) == ((10**9 + 7, 1 << 40, 255), ("Yes", "#"))
