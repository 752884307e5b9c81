; Intrinsics that are declared with no attributes.

; EXPECT attr @clears_aligned function memory(argmem: write)
; EXPECT attr @clears_aligned %p captures(none)
; FORBID attr @clears_aligned %p readonly
; FORBID attr @clears_loaded function memory(argmem: readwrite)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
define void @clears_aligned(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  store i8 0, ptr %q
  ret void
}
define void @clears_loaded(ptr %slot) {
  %p = load ptr, ptr %slot
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  store i8 0, ptr %q
  ret void
}

; Refuted by %p = 4: the result tells more than whether %p is null.
; FORBID attr @is_low %p captures(address_is_null)
; EXPECT attr @is_low %p captures(address)
define i1 @is_low(ptr %p) {
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  %low = icmp eq ptr %q, null
  ret i1 %low
}

; EXPECT attr @total function memory(none)
; EXPECT attr @total function willreturn
; Refuted by %by = 32, which gives poison.
; FORBID attr @total return noundef
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
declare i32 @llvm.ushl.sat.i32(i32, i32)
define i32 @total(<4 x i32> noundef %lanes, i32 noundef %by) {
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %lanes)
  %scaled = call i32 @llvm.ushl.sat.i32(i32 %sum, i32 %by)
  ret i32 %scaled
}

; EXPECT attr @packs function memory(argmem: write)
; EXPECT attr @packs %out captures(none)
; Refuted by a mask of zeros.
; FORBID attr @packs %out nonnull
declare void @llvm.masked.compressstore.v4i32(<4 x i32>, ptr, <4 x i1>)
define void @packs(<4 x i32> %lanes, ptr %out, <4 x i1> %mask) {
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %lanes, ptr %out, <4 x i1> %mask)
  ret void
}
