; What a function does with the pointers that it is given.
@kept = global ptr null
@table = constant [2 x i8] c"ab"
declare void @unknown()
declare void @free(ptr)
declare ptr @malloc(i64)
declare void @by_value(ptr byval(i32))

; EXPECT attr @copy %from readonly
; EXPECT attr @copy %from captures(none)
; EXPECT attr @copy %to writeonly
; EXPECT attr @copy %spare readnone
; EXPECT attr @copy function memory(argmem: readwrite)
; FORBID attr @copy %to readonly
; FORBID attr @copy %from writeonly
define void @copy(ptr %to, ptr %from, ptr %spare) {
  %slot = alloca [2 x i8]
  %v = load i8, ptr %from
  %cell = getelementptr i8, ptr @table, i8 %v
  %w = load i8, ptr %cell
  %local = getelementptr i8, ptr %slot, i8 %v
  store i8 %w, ptr %local
  store i8 %w, ptr %to
  ret void
}

; The pointers change places on each round.
; FORBID attr @swaps %b readonly
; FORBID attr @swaps %b readnone
define void @swaps(ptr %a, ptr %b, i1 %again) {
entry:
  br label %loop
loop:
  %x = phi ptr [ %a, %entry ], [ %y, %loop ]
  %y = phi ptr [ %b, %entry ], [ %x, %loop ]
  store i8 0, ptr %x
  br i1 %again, label %loop, label %done
done:
  ret void
}

; EXPECT attr @stores %p readnone
; FORBID attr @stores %p captures(none)
define void @stores(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}

; Refuted by an @unknown that writes through @kept, or frees it.
; FORBID attr @stores_and_calls %p readonly
; FORBID attr @stores_and_calls %p nofree
define void @stores_and_calls(ptr %p) {
  store ptr %p, ptr @kept
  call void @unknown()
  ret void
}

; EXPECT attr @tests %p captures(address_is_null)
; FORBID attr @tests %p captures(none)
; The offset may be minus the address.
; FORBID attr @tests %q captures(address_is_null)
; EXPECT attr @tests %q captures(address)
define i1 @tests(ptr %p, ptr %q, i64 %n) {
  %none = icmp eq ptr %p, null
  %far = getelementptr i8, ptr %q, i64 %n
  %hit = icmp eq ptr %far, null
  %both = and i1 %none, %hit
  ret i1 %both
}

; EXPECT attr @next %p captures(ret: address, provenance)
; FORBID attr @next %p returned
define ptr @next(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  ret ptr %q
}

; FORBID attr @writes_next %p readonly
; EXPECT attr @writes_next %p captures(none)
define void @writes_next(ptr %p) {
  %q = call ptr @next(ptr %p)
  store i8 0, ptr %q
  ret void
}

; FORBID attr @frees_one %gone nofree
; EXPECT attr @frees_one %stays nofree
; FORBID attr @frees_one %gone dereferenceable(1)
define void @frees_one(ptr %gone, ptr %stays) {
  store i8 0, ptr %stays
  store i8 0, ptr %gone
  call void @free(ptr %gone)
  ret void
}

; The callee writes its own copy.
; EXPECT attr @passes_copy %p readonly
; FORBID attr @passes_copy %p readnone
define void @passes_copy(ptr %p) {
  call void @by_value(ptr byval(i32) %p)
  ret void
}

; EXPECT attr @fresh return noalias
; EXPECT attr @fresh return dereferenceable_or_null(8)
; FORBID attr @fresh return nonnull
define ptr @fresh() {
  %block = call ptr @malloc(i64 8)
  ret ptr %block
}

; FORBID attr @fresh_but_kept return noalias
define ptr @fresh_but_kept() {
  %block = call ptr @malloc(i64 8)
  store ptr %block, ptr @kept
  ret ptr %block
}

; EXPECT attr @same %n returned
define i8 @same(i8 %n, i1 %again) {
entry:
  br i1 %again, label %deeper, label %done
deeper:
  %inner = call i8 @same(i8 %n, i1 false)
  ret i8 %inner
done:
  ret i8 %n
}

; Refuted by %again = true: it returns %m.
; FORBID attr @exchanged %n returned
define i8 @exchanged(i8 %n, i8 %m, i1 %again) {
entry:
  br i1 %again, label %deeper, label %done
deeper:
  %inner = call i8 @exchanged(i8 %m, i8 %n, i1 false)
  ret i8 %inner
done:
  ret i8 %n
}

; LLVM 22 states the first two. Refuted by a %q that points to false: @ring_c stores %p in @kept.
; FORBID attr @ring_a %p captures(none)
; FORBID attr @ring_b %p captures(none)
; EXPECT attr @ring_a %q captures(none)
define void @ring_a(ptr %p, ptr %q) {
entry:
  %stop = load i1, ptr %q
  br i1 %stop, label %done, label %more
more:
  call void @ring_b(ptr %p, ptr %q)
  br label %done
done:
  ret void
}

define void @ring_b(ptr %p, ptr %q) {
  store i1 true, ptr %q
  call void @ring_a(ptr %p, ptr %q)
  call void @ring_c(ptr %p, ptr %q)
  ret void
}

define void @ring_c(ptr %p, ptr %q) {
  store ptr %p, ptr @kept
  call void @ring_a(ptr null, ptr %q)
  ret void
}
