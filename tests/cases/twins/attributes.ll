; Pairs of functions that differ in just what one rule needs.
target triple = "x86_64-unknown-linux-gnu"
declare void @unknown()
declare void @peeks() memory(read)
declare void @pokes() memory(readwrite)
declare nonnull ptr @finds()
declare dereferenceable_or_null(8) ptr @may_find()
declare ptr @hands_back(ptr returned, ptr)
declare i64 @strlen(ptr)
declare float @llvm.fabs.f32(float)
declare float @llvm.experimental.constrained.sqrt.f32(float, metadata, metadata)

; EXPECT attr @only_reads function nofree
; FORBID attr @may_write function nofree
define void @only_reads() {
  call void @peeks()
  ret void
}

define void @may_write() {
  call void @pokes()
  ret void
}

; EXPECT attr @declared function nounwind
; FORBID attr @not_declared function nounwind
define void @declared() nounwind {
  call void @unknown()
  ret void
}

define void @not_declared() willreturn {
  call void @unknown()
  ret void
}

; EXPECT attr @promised_at_call function nounwind
; FORBID attr @promised_at_one_call function nounwind
define void @promised_at_call() {
  call void @unknown() nounwind
  ret void
}

define void @promised_at_one_call() {
  call void @unknown()
  call void @unknown() nounwind
  ret void
}

; EXPECT attr @measures function nounwind
; FORBID attr @measures_its_own_way function nounwind
define i64 @measures(ptr %text) {
  %length = call i64 @strlen(ptr %text)
  ret i64 %length
}

define i64 @measures_its_own_way(ptr %text) {
  %length = call i64 @strlen(ptr %text) nobuiltin
  ret i64 %length
}

; EXPECT attr @magnitude function memory(none)
; It sets the flags of the floating-point environment.
; FORBID attr @strict_root function memory(none)
define float @magnitude(float %x) {
  %size = call float @llvm.fabs.f32(float %x)
  ret float %size
}

define float @strict_root(float %x) strictfp {
  %root = call float @llvm.experimental.constrained.sqrt.f32(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %root
}

; EXPECT attr @local function norecurse
; @unknown may call it.
; FORBID attr @exported function norecurse
define internal void @local() {
  call void @unknown()
  ret void
}

define void @exported() {
  call void @unknown()
  ret void
}

define void @calls_both() norecurse {
  call void @local()
  call void @exported()
  ret void
}

; EXPECT attr @calls %target nonnull
; FORBID attr @only_mentions %target nonnull
define void @calls(ptr %target) {
  call void %target()
  ret void
}

define void @only_mentions(ptr %target) {
  call void @unknown() [ "deopt"(ptr %target) ]
  ret void
}

; EXPECT attr @of_defined %near:0 noundef
; Refuted by an object that is poison.
; FORBID attr @of_any %near:0 noundef
declare i8 @reads(ptr)
define internal void @of_defined(ptr noundef %object) {
  %field = getelementptr inbounds i8, ptr %object, i64 4
  %near = call i8 @reads(ptr %field)
  ret void
}

define internal void @of_any(ptr %object) {
  %field = getelementptr inbounds i8, ptr %object, i64 4
  %near = call i8 @reads(ptr %field)
  ret void
}

@cell = global i64 0
define void @gives_objects() {
  call void @of_defined(ptr @cell)
  call void @of_any(ptr poison)
  ret void
}

; EXPECT attr @fixed_address return nonnull
; The number is cut down to the width of a pointer.
; FORBID attr @address_too_large return nonnull
define ptr @fixed_address() {
  ret ptr inttoptr (i128 4096 to ptr)
}

define ptr @address_too_large() {
  %cut = trunc i128 18446744073709551616 to i64
  %address = inttoptr i64 %cut to ptr
  ret ptr %address
}

; EXPECT attr @passes_on return nonnull
; FORBID attr @passes_on_another return nonnull
define ptr @passes_on(ptr nonnull %p) {
  %same = call ptr @hands_back(ptr %p, ptr null)
  ret ptr %same
}

define ptr @passes_on_another(ptr nonnull %p, ptr %q) {
  %same = call ptr @hands_back(ptr %q, ptr %p)
  ret ptr %same
}

; EXPECT attr @gives_parameter return nonnull
; FORBID attr @gives_any_parameter return nonnull
define ptr @gives_parameter(ptr dereferenceable(8) %p) {
  ret ptr %p
}

define ptr @gives_any_parameter(ptr %p) {
  ret ptr %p
}

; EXPECT attr @found return nonnull
; FORBID attr @perhaps_found return nonnull
define ptr @found() {
  %p = call ptr @finds()
  ret ptr %p
}

define ptr @perhaps_found() {
  %p = call ptr @may_find()
  ret ptr %p
}

; EXPECT attr @loaded return nonnull
; FORBID attr @loaded_anything return nonnull
define ptr @loaded(ptr %cell) {
  %p = load atomic ptr, ptr %cell acquire, align 8, !nonnull !{}
  ret ptr %p
}

define ptr @loaded_anything(ptr %cell) {
  %p = load atomic ptr, ptr %cell acquire, align 8
  ret ptr %p
}

; EXPECT attr @returned return nonnull
; FORBID attr @not_returned return nonnull
declare ptr @looks_at(ptr)
define ptr @returned(ptr nonnull %p) {
  %same = call ptr @looks_at(ptr returned %p)
  ret ptr %same
}

define ptr @not_returned(ptr nonnull %p) {
  %other = call ptr @looks_at(ptr %p)
  ret ptr %other
}

; EXPECT attr @or_cell return nonnull
; Refuted by %p = null and %q = @cell.
; FORBID attr @or_cell_by_another return nonnull
define ptr @or_cell(ptr noundef %p) {
  %is.null = icmp eq ptr %p, null
  %chosen = select i1 %is.null, ptr @cell, ptr %p
  ret ptr %chosen
}

define ptr @or_cell_by_another(ptr noundef %p, ptr noundef %q) {
  %is.null = icmp eq ptr %q, null
  %chosen = select i1 %is.null, ptr @cell, ptr %p
  ret ptr %chosen
}
