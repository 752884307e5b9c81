; The functions of llvm-23.ll, in the release before it.

; EXPECT attr @polls function willreturn
; EXPECT attr @polls %p nonnull
; EXPECT attr @polls function nounwind
define void @polls(ptr %device, ptr %p) {
  %status = load volatile i8, ptr %device
  store i8 %status, ptr %p
  ret void
}

; EXPECT attr @signals function nofree
; EXPECT attr @signals function memory(argmem: readwrite)
; EXPECT attr @signals %flag writeonly
; EXPECT attr @signals %flag captures(none)
define void @signals(ptr %flag) {
  store atomic i8 1, ptr %flag release, align 1
  ret void
}

; EXPECT attr @signals_by_call function nofree
; EXPECT attr @signals_by_call function memory(argmem: readwrite)
define void @signals_by_call(ptr %flag) {
  call void @signals(ptr %flag)
  ret void
}

; EXPECT attr @peeks function nofree
; EXPECT attr @peeks function memory(argmem: readwrite)
; EXPECT attr @peeks %flag readonly
define i8 @peeks(ptr %flag) {
  %seen = load atomic i8, ptr %flag monotonic, align 1
  ret i8 %seen
}

!llvm.ident = !{!0}
!0 = !{!"clang version 22.1.0"}
