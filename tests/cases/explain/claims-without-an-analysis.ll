; Claims that are true of anything, and claims about what cannot have the property.
; EXPECT attr @pick %p align(1)
; EXPECT range @pick %sum 0..255
; Refuted by %p at an odd address, and by %x = 254.
; FORBID attr @pick %p align(2)
; FORBID range @pick %sum 0..254

; Refuted by %c = false.
; FORBID ipdom @pick %entry %left
; EXPECT ipdom @pick %entry %join

; A local variable is analysed as a value: its loads have facts, but the slot and its loads take no flag.
; EXPECT range @pick %held -1..1
; FORBID flag @pick %held nuw
; FORBID implies-poison @pick %x %slot
define i8 @pick(ptr %p, i8 %x, i1 %c) {
entry:
  %slot = alloca i8
  store i8 -1, ptr %slot
  %sum = add i8 %x, 1
  br i1 %c, label %left, label %join
left:
  store i8 1, ptr %slot
  br label %join
join:
  %held = load i8, ptr %slot
  ret i8 %held
}
