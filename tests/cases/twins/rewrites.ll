; Pairs of functions that differ in just what one rule needs.
target triple = "x86_64-unknown-linux-gnu"
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @reads(ptr captures(none) readonly) nofree
declare void @keeps(ptr) nofree
declare { i8, i1 } @llvm.uadd.with.overflow.i8(i8, i8)
declare { i8, i1 } @llvm.umul.with.overflow.i8(i8, i8)

; EXPECT rewrite @fits %both
; Refuted by %x = 128.
; FORBID rewrite @one_too_many %both
define i1 @fits(i8 range(i8 0, 128) %x) {
  %both = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 128)
  %spilled = extractvalue { i8, i1 } %both, 1
  ret i1 %spilled
}

define i1 @one_too_many(i8 range(i8 0, 129) %x) {
  %both = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 128)
  %spilled = extractvalue { i8, i1 } %both, 1
  ret i1 %spilled
}

; EXPECT rewrite @bit_unread %both
; FORBID rewrite @bit_stored %both
define i8 @bit_unread(i8 %x, i8 %y) {
  %both = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 %y)
  %sum = extractvalue { i8, i1 } %both, 0
  ret i8 %sum
}

define i8 @bit_stored(i8 %x, i8 %y, ptr %out) {
  %both = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 %y)
  %sum = extractvalue { i8, i1 } %both, 0
  store { i8, i1 } %both, ptr %out
  ret i8 %sum
}

; EXPECT rewrite @product_is_not_zero %either
; Refuted by %x = 1, %y = 1.
; FORBID rewrite @product_is_not_one %either
define i1 @product_is_not_zero(i8 noundef %x, i8 noundef %y) {
  %both = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 %y)
  %product = extractvalue { i8, i1 } %both, 0
  %spilled = extractvalue { i8, i1 } %both, 1
  %differs = icmp ne i8 %product, 0
  %either = or i1 %spilled, %differs
  ret i1 %either
}

define i1 @product_is_not_one(i8 noundef %x, i8 noundef %y) {
  %both = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 %y)
  %product = extractvalue { i8, i1 } %both, 0
  %spilled = extractvalue { i8, i1 } %both, 1
  %differs = icmp ne i8 %product, 1
  %either = or i1 %spilled, %differs
  ret i1 %either
}

; EXPECT rewrite @stays %block
; FORBID rewrite @is_kept %block
define void @stays() {
  %block = call ptr @malloc(i64 8)
  call void @reads(ptr %block)
  ret void
}

define void @is_kept() {
  %block = call ptr @malloc(i64 8)
  call void @keeps(ptr %block)
  ret void
}

; EXPECT rewrite @frees_its_block #3
; FORBID rewrite @frees_either #3
define void @frees_its_block(ptr %other) {
  %block = call ptr @malloc(i64 8)
  call void @reads(ptr %block)
  call void @reads(ptr %other)
  call void @free(ptr %block)
  ret void
}

define void @frees_either(ptr %other, i1 %c) {
  %block = call ptr @malloc(i64 8)
  call void @reads(ptr %block)
  %either = select i1 %c, ptr %block, ptr %other
  call void @free(ptr %either)
  ret void
}
