; What the result of a call may be, where the callee alone does not tell.

define internal i8 @five() {
  ret i8 5
}
define internal float @not_a_number() {
  ret float 0x7FF8000000000000
}
define internal ptr @nothing() {
  ret ptr null
}

; Each call turns a defined result into poison, which its caller may return.
; EXPECT attr @plain_call return noundef
; FORBID attr @out_of_range return noundef
; FORBID attr @out_of_listed_range return noundef
; FORBID attr @wrong_class return noundef
; FORBID attr @fast_math return noundef
; FORBID attr @not_nonnull return noundef
define i8 @plain_call() {
  %r = call i8 @five()
  ret i8 %r
}
define i8 @out_of_range() {
  %r = call range(i8 0, 2) i8 @five()
  ret i8 %r
}
define i8 @out_of_listed_range() {
  %r = call i8 @five(), !range !0
  ret i8 %r
}
define float @wrong_class() {
  %r = call nofpclass(nan) float @not_a_number()
  ret float %r
}
define float @fast_math() {
  %r = call nnan float @not_a_number()
  ret float %r
}
define ptr @not_nonnull() {
  %r = call nonnull ptr @nothing()
  ret ptr %r
}

; So the select hides poison, and an `and` would not.
; FORBID rewrite @hides_poison %both
; EXPECT rewrite @hides_nothing %both
define i1 @hides_poison(i1 %c, i8 noundef %x) {
  %r = call range(i8 0, 2) i8 @five()
  %same = icmp eq i8 %r, %x
  %both = select i1 %c, i1 %same, i1 false
  ret i1 %both
}
define i1 @hides_nothing(i1 %c, i8 noundef %x) {
  %r = call i8 @five()
  %same = icmp eq i8 %r, %x
  %both = select i1 %c, i1 %same, i1 false
  ret i1 %both
}

; With `-fcheck-new`, clang leaves out `nonnull` and tests the result.
; FORBID rewrite @checked_new %failed
; EXPECT rewrite @unchecked_new %failed
declare ptr @_Znwm(i64) nobuiltin
define i1 @checked_new() {
  %block = call ptr @_Znwm(i64 4) builtin
  %failed = icmp eq ptr %block, null
  ret i1 %failed
}
define i1 @unchecked_new() {
  %block = call nonnull ptr @_Znwm(i64 4) builtin
  %failed = icmp eq ptr %block, null
  ret i1 %failed
}

; A coroutine of this kind has no `ret` and no `presplitcoroutine`. It returns where it suspends.
; FORBID attr @yields_once function noreturn
; FORBID attr @starts_it function noreturn
; EXPECT attr @only_stops function noreturn
declare void @continuation(ptr, i1)
declare ptr @get_frame(i32)
declare void @put_frame(ptr)
declare token @llvm.coro.id.retcon.once(i32, i32, ptr, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare i1 @llvm.coro.suspend.retcon.i1(...)
declare void @llvm.coro.end(ptr, i1, token)
define ptr @yields_once(ptr %room) {
  %id = call token @llvm.coro.id.retcon.once(i32 16, i32 8, ptr %room, ptr @continuation, ptr @get_frame, ptr @put_frame)
  %frame = call ptr @llvm.coro.begin(token %id, ptr null)
  %unwinds = call i1 (...) @llvm.coro.suspend.retcon.i1()
  call void @llvm.coro.end(ptr %frame, i1 false, token none)
  unreachable
}
define ptr @starts_it(ptr %room) {
  %next = call ptr @yields_once(ptr %room)
  ret ptr %next
}
define ptr @only_stops(ptr %room) {
  call void @put_frame(ptr %room)
  unreachable
}

!0 = !{i8 0, i8 2}
