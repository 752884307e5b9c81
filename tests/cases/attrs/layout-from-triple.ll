; A module that states no data layout has that of its target.
target triple = "armv7-unknown-linux-gnueabihf"

; EXPECT attr @pointer %p dereferenceable(4)
; Refuted by an object of four bytes: pointers have 32 bits here.
; FORBID attr @pointer %p dereferenceable(5)
define ptr @pointer(ptr %p) {
  %held = load ptr, ptr %p
  ret ptr %held
}

; An i64 has the alignment 8 here, where the default is 4.
; EXPECT attr @wide %p align(8)
define i64 @wide(ptr %p) {
  %held = load i64, ptr %p
  ret i64 %held
}
