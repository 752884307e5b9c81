; What every path demands of a parameter.
declare void @llvm.assume(i1)
declare void @may_map(ptr) nounwind willreturn nofree nosync
declare void @pure() nounwind willreturn memory(none)
declare i32 @setjmp(ptr) returns_twice nounwind willreturn

; EXPECT attr @out_of_order %p dereferenceable(8)
define void @out_of_order(ptr %p) {
  %high = getelementptr inbounds i8, ptr %p, i64 4
  store i32 0, ptr %high
  call void @pure()
  store i32 0, ptr %p
  ret void
}

; FORBID attr @with_gap %p dereferenceable(3)
; EXPECT attr @with_gap %p dereferenceable(2)
define void @with_gap(ptr %p) {
  %high = getelementptr inbounds i8, ptr %p, i64 4
  store i32 0, ptr %high
  store i16 0, ptr %p
  ret void
}

; Refuted by a @may_map that maps the page.
; FORBID attr @mapped_later %p dereferenceable(1)
; EXPECT attr @mapped_later %p nonnull
define void @mapped_later(ptr %p) {
  call void @may_map(ptr %p)
  store i32 0, ptr %p
  ret void
}

; EXPECT attr @optional %p dereferenceable_or_null(4)
; EXPECT attr @optional %p align(4)
; FORBID attr @optional %p nonnull
define void @optional(ptr %p) {
entry:
  %none = icmp eq ptr %p, null
  br i1 %none, label %done, label %write
write:
  store i32 0, ptr %p, align 4
  br label %done
done:
  ret void
}

; EXPECT attr @indexed %p nonnull
; EXPECT attr @indexed %p align(4)
; FORBID attr @indexed %p dereferenceable(1)
; Refuted by %q = null and an index that leads to an object.
; FORBID attr @indexed %q nonnull
define void @indexed(ptr %p, ptr %q, i64 %i) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %a, align 8
  %b = getelementptr i32, ptr %q, i64 %i
  store i32 0, ptr %b, align 4
  ret void
}

; EXPECT attr @assumes %p align(8)
; Refuted by %p = 8.
; FORBID attr @assumes %p align(16)
; EXPECT attr @assumes %q dereferenceable(12)
; EXPECT attr @assumes %r nonnull
define void @assumes(ptr %p, ptr %q, ptr %r) {
  %some = icmp ne ptr %r, null
  call void @llvm.assume(i1 %some)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 16, i64 8), "dereferenceable"(ptr %q, i64 12) ]
  ret void
}

; EXPECT attr @promises_result %p nonnull
define noundef nonnull ptr @promises_result(ptr %p) {
  ret ptr %p
}

; Refuted by %p = null: the result is poison.
; FORBID attr @poisons_result %p nonnull
; FORBID attr @poisons_result return noundef
define nonnull ptr @poisons_result(ptr noundef %p) {
  ret ptr %p
}

; EXPECT attr @branches %c noundef
; Refuted by %n = undef.
; FORBID attr @branches %n noundef
define i8 @branches(i1 %c, i8 %n) {
entry:
  br i1 %c, label %yes, label %no
yes:
  ret i8 %n
no:
  ret i8 0
}

; Any attribute would be true of %p, and none of use.
; EXPECT attr @undefined function noreturn
define void @undefined(ptr %p) {
  unreachable
}

; Refuted by a `longjmp` from a signal handler, again and again.
; FORBID attr @jumps function willreturn
define void @jumps(ptr %buffer) {
  %again = call i32 @setjmp(ptr %buffer)
  ret void
}

; Refuted by linking a definition that ignores %p.
; FORBID attr @replaceable %p nonnull
define weak void @replaceable(ptr %p) {
  store i8 0, ptr %p
  ret void
}

; A function that is not optimised still has its facts.
; EXPECT attr @unoptimised %p nonnull
define void @unoptimised(ptr %p) noinline optnone {
  %slot = alloca ptr
  store ptr %p, ptr %slot
  %q = load ptr, ptr %slot
  store i8 0, ptr %q
  ret void
}
