import gc
import json
import os
import pickle
import subprocess
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import irfacts

SCAN = Path(__file__).resolve().parents[2] / "examples/scan.ll"
COUNTER = """
define i32 @f(ptr %p, i32 %n) {
entry:
  %x = load i32, ptr %p
  %small = and i32 %x, 12
  %negative = sub i32 %small, 100
  %wide = zext i32 %n to i128
  %high = shl i128 %wide, 96
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %small
}
"""


@pytest.fixture
def function():
    return irfacts.parse(COUNTER).function("f")


def command(*arguments):
    return subprocess.check_output([os.environ["IRFACTS"], *arguments])


def test_loops_and_facts_are_those_of_the_command():
    module = irfacts.load(SCAN)
    report = json.loads(command("report", "--json", SCAN))
    assert report["attrs"] == [
        {"function": fact.function.name, "position": fact.position, "attr": fact.attr}
        for fact in module.facts
    ]
    assert len(module.loops) == len(report["loops"]) == 3
    for loop, told in zip(module.loops, report["loops"]):
        assert (loop.function.name, loop.header.name) == (told["function"], told["header"])
        assert loop.max == (told["max"] and int(told["max"]))
        assert (loop.exact and str(loop.exact)) == told["exact"]
        assert (loop.ends, loop.rests_on) == (told["ends"], told["rests_on"])
        assert loop.place == irfacts.Place(**told["source"])
        assert (loop.obstacle is None) == (loop.max is not None) == loop.why().proved


def test_writes_what_the_command_does():
    module = irfacts.load(SCAN)
    assert module.report("json").encode() == command("report", "--json", SCAN)
    assert module.annotate() == command("annotate", SCAN)
    assert module.optimize(["flags"]) == command("optimize", "--only=flags", SCAN)
    assert module.annotate("attrs") == module.annotate(["attrs"]) != module.annotate()
    with pytest.raises(irfacts.ArgumentError, match="format"):
        module.run("lint", "xml")
    assert module.run("print", printer="loops") == command("print", "loops", SCAN)


def test_every_fact_has_a_proof():
    facts = irfacts.load(SCAN).facts
    assert facts
    for fact in facts:
        proof = fact.why()
        assert proof and proof.steps[0].kind == "fact"
        assert any(step.kind == "rule" for step in proof.steps)


def test_bitcode(tmp_path):
    subprocess.check_call(["llvm-as-22", SCAN, "-o", tmp_path / "a.bc"])
    module = irfacts.parse((tmp_path / "a.bc").read_bytes())
    assert module.is_bitcode and module.annotate().startswith(b"BC")
    assert [loop.max for loop in module.loops] == [loop.max for loop in irfacts.load(SCAN).loops]


def test_takes_the_text_of_llvmlite():
    from llvmlite import ir

    source, i32 = ir.Module(), ir.IntType(32)
    first = ir.Function(source, ir.FunctionType(i32, [i32.as_pointer()]), "first")
    builder = ir.IRBuilder(first.append_basic_block())
    builder.ret(builder.load(first.args[0]))
    assert "nonnull" in [fact.attr for fact in irfacts.parse(str(source)).facts]


def test_walks(function):
    entry, body, done = function.blocks
    assert [argument.name for argument in function.arguments] == ["%p", "%n"]
    assert entry.successors == [body, done] and set(done.predecessors) == {entry, body}
    assert (entry.idom, done.idom, entry.ipdom, done.ipdom_all) == (None, entry, done, None)
    assert entry.dominates(body) and not body.dominates(done) and done.post_dominates(body)
    assert body.frontier == [body, done] and body.controllers == [entry, body]
    assert body.cycle.entries == body.loop.blocks == [body] and done.cycle is None
    phi = body.instructions[0]
    assert (phi.opcode, phi.type, phi.block, phi.place) == ("phi", "i32", body, None)
    assert phi.operands[1] == function.value("%next") and phi.incoming_blocks == [entry, body]
    assert repr(phi) == "<irfacts.Value %i>" and function.block("%loop") == body


def test_ranges_hold_any_number(function):
    small = function.value("%small").range
    assert (small.unsigned_max, small.known_zeros) == (12, 2**32 - 1 - 12)
    assert function.value("%negative").range.signed_min == -100
    assert function.value("%high").range.unsigned_max == (2**32 - 1) << 96
    assert function.value("%n").range.signed_min == -(2**31)
    assert function.value("%n").range_at(function.value("%next")).signed_min == 1


def test_expressions(function):
    (loop,) = function.loops
    assert loop.exact.evaluate({"%n": 10}) == 9
    counter = function.value("%next").expression
    assert (counter.kind, counter.loop, counter.width) == ("recurrence", loop, 32)
    assert [operand.constant for operand in counter.operands] == [1, 1]
    assert counter.evaluate({"%loop": 5}) == 6
    assert function.value("%high").expression.evaluate({"%n": -1}) == (2**32 - 1) << 96
    with pytest.raises(irfacts.ArgumentError, match="%n"):
        loop.exact.evaluate({})


def test_poison_and_context(function):
    x, small, step = map(function.value, ["%x", "%small", "%next"])
    assert step.ub_if_poison and not small.ub_if_poison and not small.never_poison
    assert x.implies_poison(small) and not x.implies_poison(step)
    assert step.runs_with(x) and not x.runs_with(step)
    assert small.has_run == [x] and x.will_run[0] == small


def test_lint():
    source = """define i1 @f(ptr %p) {
      store i8 0, ptr %p
      %null = icmp eq ptr %p, null
      br i1 %null, label %yes, label %no
    yes:
      ret i1 true
    no:
      ret i1 false
    }"""
    (finding,) = irfacts.parse(source).lint()
    assert (finding.kind, finding.function.name) == ("late-null-check", "@f")


def test_errors_carry_their_position():
    with pytest.raises(irfacts.InputError) as caught:
        irfacts.parse("define i32 @f() {\n  ret i32 %missing\n}\n", "a.ll")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line) == ("a.ll", 2) and error.column > 2
    assert str(error).startswith("a.ll:2:") and "%missing" in error.message


def test_wrong_calls(function, tmp_path):
    module = irfacts.parse(COUNTER)
    with pytest.raises(FileNotFoundError):
        irfacts.load(tmp_path / "none.ll")
    with pytest.raises(ValueError, match="parse"):
        irfacts.load(COUNTER)
    with pytest.raises(irfacts.ArgumentError, match="@g"):
        module.ask("attr @g function nounwind")
    with pytest.raises(irfacts.ArgumentError):
        module.run("paint")
    with pytest.raises(ValueError, match="another module"):
        function.blocks[0].dominates(module.function("f").blocks[0])
    with pytest.raises(TypeError):
        function.blocks[0].dominates(function)
    with pytest.raises(TypeError):
        irfacts.Loop()


def test_objects_keep_their_module_alive(tmp_path):
    path = tmp_path / "a.ll"
    path.write_text(COUNTER)
    module = irfacts.load(path)
    watch, count = weakref.ref(module), module.loops[0].exact
    path.write_text("")
    del module
    gc.collect()
    assert watch() and "%n" in count.text
    del count
    assert not watch()


def test_other_threads_run_while_it_works():
    """The writer is Python code, so the read can end only if it has released the GIL."""
    reading, writing = os.pipe()

    def write():
        with open(writing, "w") as pipe:
            for i in range(2000):
                pipe.write(COUNTER.replace("@f", f"@f{i}"))

    threading.Thread(target=write).start()
    module = irfacts.load(f"/dev/fd/{reading}")
    with ThreadPoolExecutor(4) as pool:
        bounds = set(pool.map(lambda each: each.loops[0].max, module.functions))
    assert bounds == {2**31 - 2}


def test_stub_matches_the_extension():
    subprocess.check_call(["stubtest", "irfacts._core"], cwd=Path(irfacts.__file__).parents[1])
