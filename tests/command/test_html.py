"""Opens the HTML report in Chromium and uses it."""

import json
import os
import re
import subprocess

import pytest

SOURCE = """
    int sum(const int *p, int n) {
        int s = *p;
        for (int i = 0; i < n; i++)
            s += i;
        for (int k = 0; k < 9; k++)
            s += k; /* </script><img src=x onerror="document.title='broken'"> */
        return s;
    }
"""
HOSTILE = r"""
define void @"</script><img src=x onerror=alert(1)>\22\FF"(ptr %"<b>'") {
"<i>\22&amp;":
  store i8 0, ptr %"<b>'"
  ret void
}
"""
HELPERS = """
    const all = (selector) => [...document.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((element) => element.textContent);
"""


@pytest.fixture
def browse(irfacts, tmp_path):
    """Makes the page, runs a script in it once it has loaded, and gives what that returns."""

    def run(module, script, **options):
        irfacts("report", "--html", module, "-o", "page.html", **options)
        page = tmp_path / "page.html"
        probe = f"""<script>addEventListener("load", () => {{ {HELPERS}
            const result = JSON.stringify((() => {{ {script} }})());
            document.body.textContent = "RESULT " + [...new TextEncoder().encode(result)];
        }})</script></body>"""
        page.write_text(page.read_text().replace("</body>", probe))
        command = [
            "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
            "--disable-background-networking", "--disable-component-update", "--disable-sync",
            f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri(),
            *["--no-sandbox"] * (os.geteuid() == 0),
        ]
        dumped = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
        return json.loads(bytes(map(int, re.search(r"RESULT ([\d,]+)", dumped)[1].split(","))))

    return run


def test_a_reader_sorts_loops_opens_a_proof_and_picks_a_context(browse, compile_ir):
    seen = browse(compile_ir(SOURCE), """
        const seen = { byLine: texts("#loops .chip") };
        all("#loops th button")[4].click();
        seen.byBound = texts("#loops .chip");
        all("#loops .chip")[0].click();
        seen.proof = texts("#proof summary")[0];
        all("#loops .link")[0].click();
        seen.line = texts("#source .here td");
        seen.images = all("img").length;
        all("#functions .code").find((cell) => cell.textContent.includes("icmp")).click();
        seen.before = texts("#functions tr.before .code");
        seen.after = texts("#functions tr.after .code");
        seen.pictures = all("#functions svg").map((svg) => svg.querySelectorAll(".here").length);
        return seen;
    """)
    assert seen["byLine"] == ["runs max(n, 0) times, at most 2147483647", "runs 9 times"]
    assert seen["byBound"] == seen["byLine"][::-1]
    assert seen["proof"] == "the loop at a.c:5 jumps back 9 times"
    assert seen["line"] == ["5", "    for (int k = 0; k < 9; k++)", "runs 9 times"]
    assert seen["images"] == 0
    assert seen["before"][0].endswith("alloca ptr, align 8")
    assert seen["after"][-1].startswith("ret i32")
    assert not any("add nsw" in text for text in seen["before"])
    assert seen["pictures"] == [1, 1]


def test_names_stay_text(browse, tmp_path):
    (tmp_path / "<b>.ll").write_text(HOSTILE)
    seen = browse("<b>.ll", """
        all("#functions .chip").pop().click();
        return [all("img, b, i").length, texts("h1"), texts("option"), texts("svg .node title")];
    """)
    assert seen == [
        0, ["irfacts: <b>.ll"], ['</script><img src=x onerror=alert(1)>"?()'],
        [r'%"<i>\22&amp;"'] * 2,
    ]


def test_without_graphviz_the_page_says_so(browse, compile_ir):
    seen = browse(compile_ir(SOURCE), 'return [all("svg").length, texts("#functions .hint")];',
                  env={"PATH": ""})
    assert seen == [0, ["Install Graphviz, and make the page again, to get pictures."]]
