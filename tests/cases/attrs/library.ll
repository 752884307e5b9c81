; A library function is known by its name only if the prototype fits and nothing forbids it.
target triple = "x86_64-unknown-linux-gnu"
declare i64 @strlen(ptr)
declare ptr @strchr(ptr, i32)
declare ptr @malloc(i64)
declare i32 @memcmp(ptr, ptr)
declare double @sqrt(double)
declare double @llvm.fabs.f64(double)
declare void @qsort(ptr, i64, i64, ptr)

; EXPECT attr @length function memory(argmem: read)
; EXPECT attr @length function willreturn
; EXPECT attr @length %s nonnull
; EXPECT attr @length %s captures(none)
define i64 @length(ptr %s) {
  %n = call i64 @strlen(ptr %s)
  ret i64 %n
}

; FORBID attr @length_at_call function nounwind
define i64 @length_at_call(ptr %s) {
  %n = call i64 @strlen(ptr %s) nobuiltin
  ret i64 %n
}

; FORBID attr @length_freestanding function nounwind
define i64 @length_freestanding(ptr %s) "no-builtins" {
  %n = call i64 @strlen(ptr %s)
  ret i64 %n
}

; FORBID attr @length_by_name function nounwind
define i64 @length_by_name(ptr %s) "no-builtin-strlen" {
  %n = call i64 @strlen(ptr %s)
  ret i64 %n
}

; FORBID attr @other_prototype function nounwind
define i32 @other_prototype(ptr %a, ptr %b) {
  %n = call i32 @memcmp(ptr %a, ptr %b)
  ret i32 %n
}

; FORBID attr @marks %s readonly
define void @marks(ptr %s) {
  %found = call ptr @strchr(ptr %s, i32 47)
  store i8 0, ptr %found
  ret void
}

; EXPECT attr @root function memory(errnomem: write)
; FORBID attr @root function memory(none)
define double @root(double %x) {
  %y = call double @sqrt(double %x)
  ret double %y
}

; EXPECT attr @magnitude function memory(none)
; EXPECT attr @magnitude return noundef
define double @magnitude(double noundef %x) {
  %y = call double @llvm.fabs.f64(double %x)
  ret double %y
}

; LLVM 22 states this. Refuted by a size that cannot be had: `malloc` sets `errno`.
; FORBID attr @allocates function memory(inaccessiblemem: readwrite)
; EXPECT attr @allocates function nofree
define ptr @allocates(i64 %n) {
  %block = call ptr @malloc(i64 %n)
  ret ptr %block
}

; LLVM 22 states this. Refuted by a %compare that frees a block.
; FORBID attr @sorts function nofree
define void @sorts(ptr %items, ptr %compare) {
  call void @qsort(ptr %items, i64 2, i64 4, ptr %compare)
  ret void
}

declare i32 @fclose(ptr)
declare void @exit(i32)

; LLVM 22 states these. Refuted by any open stream, and by an `atexit` handler that frees a block.
; FORBID attr @closes function nofree
; FORBID attr @exits function nofree
define void @closes(ptr %stream) {
  %status = call i32 @fclose(ptr %stream)
  ret void
}

define void @exits() {
  call void @exit(i32 0)
  unreachable
}

declare i32 @bcmp(ptr, ptr, i64)
declare ptr @memchr(ptr, i32, i64)

; EXPECT attr @compares %a dereferenceable(16)
; EXPECT attr @compares %b nonnull
; Refuted by one byte that holds 47: the search stops there.
; FORBID attr @compares %c dereferenceable(16)
define void @compares(ptr %a, ptr %b, ptr %c) {
  %order = call i32 @bcmp(ptr %a, ptr %b, i64 16)
  %found = call ptr @memchr(ptr %c, i32 47, i64 16)
  ret void
}

; EXPECT attr @block_or_null return noundef
define ptr @block_or_null() {
  %block = call ptr @malloc(i64 8)
  ret ptr %block
}

; Refuted by a failure of malloc, which the call turns into poison.
; FORBID attr @block_or_poison return noundef
define ptr @block_or_poison() {
  %block = call nonnull ptr @malloc(i64 8)
  ret ptr %block
}
