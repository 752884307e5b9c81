"""`irfacts instrument` as a user meets it: true claims are silent, and false ones are named."""

import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from stages import STAGES, compile_stage, run

IRFACTS = sys.argv.pop(1)

COLLATZ = """\
__attribute__((noinline)) int steps(unsigned n) {
    int count = 0;
    while (n != 1) {
        n = n % 2 ? 3 * n + 1 : n / 2;
        count++;
    }
    return count;
}
int main(int argc, char **argv) { return steps(argc + 26) != 111; }
"""

VALUES = b"""
@bytes = global [8 x i8] zeroinitializer, align 8
define i8 @f(i8 noundef %x, ptr %p) {
entry:
  %sum = add i8 %x, 100
  %speculated = add nuw i8 %x, 200
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  switch i8 %next, label %loop [ i8 5, label %done ]
done:
  ret i8 %sum
}
define i32 @main() {
  %r = call i8 @f(i8 100, ptr getelementptr (i8, ptr @bytes, i64 2))
  ret i32 0
}
"""


def outcome(module: bytes, *claims: str) -> tuple[int, str]:
    checked = run(IRFACTS, "instrument", "-", *claims, feed=module)
    with tempfile.TemporaryDirectory() as work:
        program = Path(work) / "program"
        run("clang-22", "-w", "-x", "ir", "-", "-o", program, feed=checked)
        done = subprocess.run([program], capture_output=True, text=True, check=False)
    return done.returncode, done.stderr


class Instrument(unittest.TestCase):
    def assert_caught(self, module: bytes, claim: str, message: str) -> None:
        status, errors = outcome(module, claim)
        self.assertEqual(status, -signal.SIGABRT)
        self.assertRegex(errors, f"^irfacts: {message}\n$")

    def assert_refused(self, module: bytes, message: str, *claims: str) -> None:
        done = subprocess.run([IRFACTS, "instrument", "-", *claims], input=module,
                              capture_output=True, check=False)
        self.assertEqual(done.returncode, 2)
        self.assertIn(message, done.stderr.decode())

    def test_a_bound_that_cannot_be_proved_is_tested_at_every_stage(self) -> None:
        with tempfile.TemporaryDirectory() as work:
            source = Path(work) / "collatz.c"
            source.write_text(COLLATZ)
            for stage in STAGES:
                module = compile_stage(source, stage)
                self.assertEqual(outcome(module, "loop collatz.c:3 max<=111"), (0, ""))
                self.assert_caught(module, "loop collatz.c:3 max<=100",
                                   r".*collatz.c:3: false claim in @steps: "
                                   r"loop %\w+ takes at most 100 backedges; saw 101")

    def test_true_claims_and_poison_are_silent(self) -> None:
        claims = ("loop @f %loop exact=4", "range @f %sum 200..200", "flag @f %sum nuw",
                  "attr @f %p nonnull", "attr @f %p align(2)")
        self.assertEqual(outcome(VALUES, *claims), (0, ""))

    def test_each_kind_of_false_claim_is_named(self) -> None:
        for claim, message in {
            "loop @f %loop exact=5": "loop %loop takes exactly 5 backedges; saw 4",
            "loop @f %loop exact=3": "loop %loop takes exactly 3 backedges; saw 4",
            "range @f %sum -9..9": r"%sum is in -9\.\.9; saw -56",
            "flag @f %sum nsw": "%sum has no signed wrap; saw 200",
            "attr @f %p align(4)": r"%p is aligned to 4; saw \d+",
        }.items():
            with self.subTest(claim):
                self.assert_caught(VALUES, claim, f"false claim in @f: {message}")

    def test_what_cannot_be_instrumented_is_refused(self) -> None:
        self.assert_refused(VALUES, "a run cannot test", "loop @f %loop bounded")
        self.assert_refused(run("llvm-as-22", feed=VALUES), "takes text IR")
        self.assert_refused(run(IRFACTS, "instrument", "-", feed=VALUES), "instrumented already")
        self.assert_refused(b"@abort = internal global i8 0", "has its own")


if __name__ == "__main__":
    unittest.main()
