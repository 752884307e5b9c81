; Metadata that makes poison of a value which was defined.

define i8 @below_eight(i8 noundef %x) {
  %r = and i8 %x, 7
  ret i8 %r
}

; EXPECT attr @one_interval return noundef
define i8 @one_interval(i8 noundef %x) {
  %r = call i8 @below_eight(i8 %x), !range !0
  ret i8 %r
}

; Refuted by %x = 4, which falls in the gap.
; FORBID attr @two_intervals return noundef
define i8 @two_intervals(i8 noundef %x) {
  %r = call i8 @below_eight(i8 %x), !range !1
  ret i8 %r
}

; Refuted by %x = 4, which the wider of the two leaves out.
; FORBID attr @two_ranges return noundef
define i8 @two_ranges(i8 noundef %x) {
  %r = call range(i8 6, 4) i8 @below_eight(i8 %x), !range !0
  ret i8 %r
}

; EXPECT attr @any_class return noundef
define float @any_class(float noundef %x) {
  %slot = alloca float
  store float %x, ptr %slot
  %r = load float, ptr %slot
  ret float %r
}

; Refuted by a NaN, since LLVM 23.
; FORBID attr @no_nan return noundef
define float @no_nan(float noundef %x) {
  %slot = alloca float
  store float %x, ptr %slot
  %r = load float, ptr %slot, !nofpclass !2
  ret float %r
}

!0 = !{i8 0, i8 8}
!1 = !{i8 0, i8 2, i8 6, i8 8}
!2 = !{i32 3}
