import html
import json
import os
import re
import shutil
import subprocess

import pytest

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
HOSTILE = '<img src=x onerror="ran=1">\'&amp;{{7*7}}'
CLOSING = "</pre></title></style><script>ran=1</script>\u202e"
SOLUTION = "print(len(open(0).read().split()))\n"
# Runs only in a copy of the page without its content policy, which would also hide a fault in the escaping.
INSPECT = """<script>addEventListener("load", () => {
  const style = (selector) => getComputedStyle(document.querySelector(selector));
  const facts = {
    ran: "ran" in window,
    foreign: document.querySelectorAll("img, iframe, [onerror], body script:not(:last-child)").length,
    fetched: performance.getEntriesByType("resource").length,
    first: document.querySelector("h2").textContent,
    text: document.querySelector("main").textContent,
    colours: [style("body").color, style("body").backgroundColor],
    sideways: document.documentElement.scrollWidth > innerWidth,
    dead: [...document.links].filter((link) => !document.getElementById(link.hash.slice(1))).length,
    drawn: [...document.querySelectorAll("figure > svg")].filter((svg) => svg.getBBox().width).length,
  };
  document.body.textContent = JSON.stringify(facts);
})</script>"""


@pytest.fixture
def hostile(write):
    title = json.dumps(CLOSING[:-1])
    layout = "input: [N, {repeat: N-1, line: u v, graph: tree}, S]"
    write(
        "validators/p.yaml", f"title: {title}\n{layout}\nvalues: {{N: 1..9, u v: 1..N, S: {{text: 1..99}}}}\n"
    )
    write("reference/p/solution.py", SOLUTION)
    write(f"reference/p/wrong/{HOSTILE}.py", f"print({CLOSING!r})\n")
    write(f"up/{HOSTILE}.in", f"3\n1 2\n1 3\n{CLOSING[:-1]}\n")
    write(f"up/{HOSTILE}.out", "6\n")


@pytest.fixture
def inspect(tmp_path):
    if BROWSER is None:
        pytest.skip("needs Chromium")

    def facts(dark=False, width=1200):
        page = re.sub("<meta http-equiv[^>]*>", "", (tmp_path / "page.html").read_text("utf-8"))
        (tmp_path / "copy.html").write_text(page.replace("</body>", f"{INSPECT}</body>"), "utf-8")
        command = [
            *(BROWSER, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
            *("--disable-background-networking", "--disable-component-update"),
            *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
            f"--user-data-dir={tmp_path / 'profile'}",
            f"--blink-settings=preferredColorScheme={int(not dark)}",
            *(f"--window-size={width},900", "--dump-dom", (tmp_path / "copy.html").as_uri()),
        ]
        dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
        return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))

    return facts


def lightness(colour):
    return sum(map(int, re.findall(r"\d+", colour))) / 765


@pytest.mark.parametrize(
    ("args", "headline", "dark", "width"),
    [
        (["audit", "p", "--effort", "0", "--tests", "up"], "The tests are weak", False, 500),
        (["run", "p", "--tests", "up"], "2 of 2 solutions get what they should", True, 1200),
        (["validate", "p", "up"], "The test is valid", True, 500),
    ],
    ids=["audit", "run", "validate"],
)
def test_a_page_in_a_browser(hostile, tk, inspect, args, headline, dark, width):
    tk(*args, "--html", "page.html")
    facts = inspect(dark, width)
    assert facts["first"] == headline
    assert [name for name in ("ran", "foreign", "fetched", "sideways", "dead") if facts[name]] == []
    assert HOSTILE in facts["text"]
    assert CLOSING[:-1] in facts["text"]
    assert "\u202e" not in facts["text"]
    assert facts["drawn"] == 1
    ink, page = map(lightness, facts["colours"])
    assert (ink - page if dark else page - ink) > 0.7


def test_faults_are_shown_with_their_place(hostile, tk, write, tmp_path):
    write("up/2.in", b"1\r\n\xff<b>\n")
    write(os.fsdecode(b"up/\xff3.in"), "1\nx\n")
    assert tk("validate", "p", "up", "--html", "page.html").code == 1
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "1 of 3 tests has faults" in page
    assert "1\\r\n\\xff&lt;b&gt;</pre>" in page
    assert ">1:2</td>" in page


def test_a_thousand_tests_stay_a_small_page_with_no_script(tk, write, tmp_path):
    write("validators/p.yaml", "title: P\ninput: [n]\nvalues: {n: 1..1e9}\n")
    for n in range(1, 1001):
        write(f"up/{n}.in", f"{n * n}\n")
    assert tk("validate", "p", "up", "--html", "page.html").code == 0
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.count("<article") == 1000
    assert len(page) < 500_000
    assert not re.search("<script|https?:|url[(]|@import", page)
