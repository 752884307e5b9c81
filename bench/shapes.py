"""Modules whose size is linear in N, each built to expose a step that is not."""

from collections.abc import Callable, Iterator

Lines = Iterator[str]
Shape = Callable[[int], Lines]
SHAPES: dict[str, Shape] = {}


def shape(generator: Shape) -> Shape:
    SHAPES[generator.__name__.replace("_", "-")] = generator
    return generator


def counted_loop(body: Lines) -> Lines:
    """The rest of a function: a loop from 0 to %n around straight-line code."""
    yield "br label %loop\nloop:\n%i = phi i64 [ 0, %entry ], [ %next, %loop ]"
    yield from body
    yield "%next = add i64 %i, 1\n%go = icmp ult i64 %next, %n"
    yield "br i1 %go, label %loop, label %done\ndone:\nret void\n}"


@shape
def stack_slots(n: int) -> Lines:
    """N local variables, each set on one arm of its own branch and read at the end."""
    yield "declare void @use(i32)\ndefine void @f(i1 %c) {"
    yield from (f"%s{i} = alloca i32\nstore i32 0, ptr %s{i}" for i in range(n))
    for i in range(n):
        yield f"br i1 %c, label %t{i}, label %j{i}\nt{i}:\nstore i32 1, ptr %s{i}"
        yield f"br label %j{i}\nj{i}:"
    yield from (f"%v{i} = load i32, ptr %s{i}\ncall void @use(i32 %v{i})" for i in range(n))
    yield "ret void\n}"


@shape
def unoptimised_nest(n: int) -> Lines:
    """N nested loops whose counters live on the stack."""
    yield "define void @f(i32 %n) {"
    yield from (f"%s{i} = alloca i32" for i in range(n))
    for i in range(n):
        yield f"store i32 0, ptr %s{i}\nbr label %h{i}\nh{i}:\n%v{i} = load i32, ptr %s{i}"
        yield f"%c{i} = icmp slt i32 %v{i}, %n\nbr i1 %c{i}, label %b{i}, label %e{i}\nb{i}:"
    for i in reversed(range(n)):
        yield f"%w{i} = load i32, ptr %s{i}\n%x{i} = add nsw i32 %w{i}, 1"
        yield f"store i32 %x{i}, ptr %s{i}\nbr label %h{i}\ne{i}:"
    yield "ret void\n}"


@shape
def nested_ifs(n: int) -> Lines:
    """Tests nested N deep, each with a return of its own."""
    yield "define ptr @f(ptr %p, i32 %x) {"
    for i in range(n):
        yield f"%c{i} = icmp ne i32 %x, {i}\nbr i1 %c{i}, label %in{i}, label %out{i}"
        yield f"out{i}:\nstore i32 %x, ptr %p\nret ptr %p\nin{i}:"
    yield "ret ptr %p\n}"


@shape
def null_checks(n: int) -> Lines:
    """N uses and null checks of one pointer."""
    yield "declare void @use(ptr, i1)\ndefine void @f(ptr %p) {"
    for i in range(n):
        yield f"store i8 0, ptr %p\n%c{i} = icmp eq ptr %p, null\ncall void @use(ptr %p, i1 %c{i})"
    yield "ret void\n}"


@shape
def pointer_chain(n: int) -> Lines:
    """A pointer that passes through N offsets and selects."""
    yield "define ptr @f(ptr %p0, i1 %c) {"
    for i in range(n):
        yield f"%g{i} = getelementptr inbounds i8, ptr %p{i}, i64 1"
        yield f"%p{i + 1} = select i1 %c, ptr %g{i}, ptr %p{i}\nstore i8 0, ptr %g{i}"
    yield f"ret ptr %p{n}\n}}"


@shape
def poison_chain(n: int) -> Lines:
    """N additions whose poison reaches one branch, each also under a logical and."""
    yield "declare void @use(i1) nounwind willreturn\ndefine void @f(i64 %x0) {"
    yield "%first = icmp eq i64 %x0, 0"
    for i in range(n):
        yield f"%x{i + 1} = add nsw i64 %x{i}, 1\n%c{i} = icmp eq i64 %x{i + 1}, 0"
        yield f"%s{i} = select i1 %c{i}, i1 %first, i1 false\ncall void @use(i1 %s{i})"
    yield f"br i1 %c{n - 1}, label %done, label %done\ndone:\nret void\n}}"


@shape
def many_parameters(n: int) -> Lines:
    """A local function with N pointer parameters, and a caller that passes its own on."""
    parameters = ", ".join(f"ptr %p{i}" for i in range(n))
    yield f"define internal void @g({parameters}) {{"
    yield from (f"store i8 0, ptr %p{i}" for i in range(n))
    yield f"ret void\n}}\ndefine void @f({parameters}) {{\ncall void @g({parameters})\nret void\n}}"


@shape
def many_callers(n: int) -> Lines:
    """N callers of one large local function."""
    yield "define internal i32 @g(ptr %p, i32 %x0) {"
    yield from (f"%x{i + 1} = add i32 %x{i}, 1\nstore i32 %x{i}, ptr %p" for i in range(n))
    yield f"ret i32 %x{n}\n}}"
    for i in range(n):
        yield f"define i32 @f{i}(ptr %p) {{\n%r = call i32 @g(ptr %p, i32 {i})\nret i32 %r\n}}"


@shape
def heap_blocks(n: int) -> Lines:
    """N small heap blocks that are all live at once."""
    yield "declare ptr @malloc(i64)\ndeclare void @free(ptr)\ndefine void @f() {"
    yield from (f"%b{i} = call ptr @malloc(i64 8)\nstore i8 0, ptr %b{i}" for i in range(n))
    yield from (f"call void @free(ptr %b{i})" for i in range(n))
    yield "ret void\n}"


@shape
def invokes(n: int) -> Lines:
    """N calls that unwind to one landing pad."""
    yield "declare void @g(ptr)\ndeclare i32 @personality(...)"
    yield "define void @f(ptr %p) personality ptr @personality {"
    yield from (f"invoke void @g(ptr %p) to label %b{i} unwind label %pad\nb{i}:" for i in range(n))
    yield "ret void\npad:\n%e = landingpad i32 cleanup\nresume i32 %e\n}"


@shape
def many_latches(n: int) -> Lines:
    """An interpreter: one loop whose N cases each advance a counter and jump back."""
    sources = "".join(f", [ %k{i}, %case{i} ]" for i in range(n))
    yield "define void @f(ptr %p, i32 %n) {\nentry:\nbr label %loop"
    yield f"loop:\n%k = phi i32 [ 0, %entry ]{sources}\n%go = icmp slt i32 %k, %n"
    yield "br i1 %go, label %body, label %done\nbody:\n%op = load volatile i32, ptr %p"
    cases = " ".join(f"i32 {i}, label %case{i}" for i in range(n))
    yield f"switch i32 %op, label %done [ {cases} ]"
    yield from (f"case{i}:\n%k{i} = add nsw i32 %k, {i + 1}\nbr label %loop" for i in range(n))
    yield "done:\nret void\n}"


@shape
def loads_and_stores(n: int) -> Lines:
    """A loop with N loads and N stores, any of which may alias."""
    yield "define void @f(ptr %p, ptr %q, i64 %n) {\nentry:"
    yield from counted_loop(
        f"%a{i} = getelementptr i64, ptr %p, i64 {i}\n%v{i} = load i64, ptr %a{i}\n"
        f"%w{i} = add i64 %v{i}, %i\nstore i64 %w{i}, ptr %q"
        for i in range(n)
    )


@shape
def endless_loops(n: int) -> Lines:
    """N loops in a row, none with a way out of the function."""
    yield "define void @f(i1 %c) {\nbr label %b0"
    for i in range(n):
        yield f"b{i}:\nbr i1 %c, label %s{i}, label %b{i + 1}\ns{i}:\nbr label %s{i}"
    yield f"b{n}:\nbr label %b{n}\n}}"


@shape
def nested_types(n: int) -> Lines:
    """N structs, each inside the one before it."""
    yield from (f"%t{i} = type {{ i8, %t{i + 1} }}" for i in range(n))
    yield f"%t{n} = type {{ i8 }}\ndefine void @f() {{"
    for i in range(n):
        yield f"%s{i} = alloca %t{i}\n%g{i} = getelementptr %t{i}, ptr %s{i}, i32 0, i32 1"
        yield f"store i8 0, ptr %g{i}"
    yield "ret void\n}"


@shape
def progress_latches(n: int) -> Lines:
    """One loop with N latches that must progress, and each tests the result of an `invoke`."""
    yield "declare i1 @g()\ndefine void @f(ptr %p) personality ptr null {"
    yield "%c = invoke i1 @g() to label %head unwind label %pad\nhead:\nbr label %b0"
    yield from (f"b{i}:\nbr i1 %c, label %head, label %b{i + 1}, !llvm.loop !0" for i in range(n))
    yield f"b{n}:\nload i8, ptr %p\nret void\npad:\nlandingpad i8 cleanup\nret void\n}}"
    yield '!0 = distinct !{!0, !1}\n!1 = !{!"llvm.loop.mustprogress"}'


@shape
def shared_pad(n: int) -> Lines:
    """N calls that unwind to one landing pad with N clauses."""
    yield "@type = global i8 0\ndeclare void @g()\ndefine void @f() personality ptr null {"
    yield from (f"invoke void @g() to label %b{i} unwind label %pad\nb{i}:" for i in range(n))
    yield "ret void\npad:\nlandingpad i8" + " catch ptr @type" * n
    yield "ret void\n}"


@shape
def many_phis(n: int) -> Lines:
    """N phis in one block, each with a range of its own."""
    yield "define void @f(i1 noundef %c) {\nentry:\nbr i1 %c, label %arm, label %join"
    yield "arm:\nbr label %join\njoin:"
    yield from (f"%p{i} = phi i32 [ 1, %entry ], [ {i + 2}, %arm ]" for i in range(n))
    yield "ret void\n}"


@shape
def repeated_argument(n: int) -> Lines:
    """One heap block that is passed N times to one call."""
    yield "declare ptr @malloc(i64)\ndeclare void @g(...) nofree\ndefine void @f() {"
    yield "%p = call ptr @malloc(i64 4)"
    yield "call void (...) @g(" + ", ".join(["ptr captures(none) %p"] * n) + ")\nret void\n}"
