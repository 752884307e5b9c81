; LLVM 23 asks more of some attributes. llvm-22.ll has the same functions, where they hold.

; Refuted by a load from a device that halts the machine.
; FORBID attr @polls function willreturn
; FORBID attr @polls %p nonnull
; EXPECT attr @polls function nounwind
define void @polls(ptr %device, ptr %p) {
  %status = load volatile i8, ptr %device
  store i8 %status, ptr %p
  ret void
}

; Refuted by a thread that waits for the flag, and then writes to a global and frees a block.
; FORBID attr @signals function nofree
; FORBID attr @signals function memory(argmem: readwrite)
; FORBID attr @signals %flag writeonly
; EXPECT attr @signals %flag captures(none)
define void @signals(ptr %flag) {
  store atomic i8 1, ptr %flag release, align 1
  ret void
}

; FORBID attr @signals_by_call function nofree
; FORBID attr @signals_by_call function memory(argmem: readwrite)
define void @signals_by_call(ptr %flag) {
  call void @signals(ptr %flag)
  ret void
}

; A monotonic access does not synchronise, but it counts as a read and a write of its place.
; EXPECT attr @peeks function nofree
; EXPECT attr @peeks function memory(argmem: readwrite)
; FORBID attr @peeks %flag readonly
define i8 @peeks(ptr %flag) {
  %seen = load atomic i8, ptr %flag monotonic, align 1
  ret i8 %seen
}

!llvm.ident = !{!0}
!0 = !{!"clang version 23.1.0"}
