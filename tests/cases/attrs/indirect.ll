; The callee of an indirect call may have attributes that make poison of an argument.

declare void @wants_four(ptr align 4)
declare void @wants_digit(i8 range(i8 0, 10), i8)

; Refuted by %f = @wants_four and an odd %p.
; FORBID attr @any_alignment #1:0 noundef
; FORBID attr @any_alignment #1:0 dereferenceable(1)
; EXPECT attr @any_alignment #1:0 nonnull
define void @any_alignment(ptr %f, ptr %p) {
  store i8 0, ptr %p, align 1
  call void %f(ptr %p)
  ret void
}

; EXPECT attr @aligned #1:0 noundef
define void @aligned(ptr %f, ptr %p) {
  store i8 0, ptr %p, align 4
  call void %f(ptr %p)
  ret void
}

; EXPECT attr @other_type %r:0 noundef
define void @other_type(ptr %f, ptr %p) {
  store i8 0, ptr %p, align 1
  %r = call i8 %f(ptr %p)
  ret void
}

; Refuted by %f = @wants_digit and %n = 10.
; FORBID attr @numbers #0:0 noundef
; EXPECT attr @numbers #0:1 noundef
define void @numbers(ptr %f, i8 noundef %n) {
  call void %f(i8 %n, i8 %n)
  ret void
}
