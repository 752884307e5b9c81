; Which blocks may move from the heap to the stack.
target triple = "x86_64-unknown-linux-gnu"
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare ptr @aligned_alloc(i64, i64)
declare void @free(ptr)
declare void @reads(ptr captures(none) readonly)
declare void @may_free(ptr captures(none))
declare void @other_free(ptr allocptr captures(none)) allockind("free") "alloc-family"="other"
declare i32 @setjmp(ptr) returns_twice

; EXPECT drops @zeroed call:@calloc
; EXPECT keeps @zeroed store
define i8 @zeroed() {
  %block = call ptr @calloc(i64 4, i64 8)
  tail call void @reads(ptr %block)
  %v = load i8, ptr %block
  call void @free(ptr %block)
  ret i8 %v
}

; The product wraps to 0, and `calloc` fails.
; EXPECT keeps @overflows call:@calloc
define void @overflows() {
  %block = call ptr @calloc(i64 4294967296, i64 4294967296)
  call void @free(ptr %block)
  ret void
}

; EXPECT drops @aligned call:@aligned_alloc
; EXPECT keeps @any_alignment call:@aligned_alloc
define void @aligned() {
  %block = call ptr @aligned_alloc(i64 64, i64 64)
  call void @reads(ptr %block)
  call void @free(ptr %block)
  ret void
}

define void @any_alignment(i64 %alignment) {
  %block = call ptr @aligned_alloc(i64 %alignment, i64 64)
  call void @reads(ptr %block)
  call void @free(ptr %block)
  ret void
}

; The program may use all the bytes that the result is said to have.
; EXPECT drops @rounded_up call:@pool_take
; EXPECT keeps @whole_page call:@pool_take
declare ptr @pool_take(i64) allockind("alloc,uninitialized") allocsize(0) "alloc-family"="other"
define void @rounded_up() {
  %block = call dereferenceable(64) ptr @pool_take(i64 8)
  call void @reads(ptr %block)
  call void @other_free(ptr %block)
  ret void
}

define void @whole_page() {
  %block = call dereferenceable_or_null(4096) ptr @pool_take(i64 8)
  call void @reads(ptr %block)
  call void @other_free(ptr %block)
  ret void
}

; Here a slot may lie at address 0.
; EXPECT drops @may_give_null call:@malloc
; EXPECT keeps @never_gives_null call:@malloc
define void @may_give_null() null_pointer_is_valid {
  %block = call ptr @malloc(i64 8)
  call void @reads(ptr %block)
  call void @free(ptr %block)
  ret void
}

define void @never_gives_null() null_pointer_is_valid {
  %block = call nonnull ptr @malloc(i64 8)
  call void @reads(ptr %block)
  call void @free(ptr %block)
  ret void
}

; EXPECT drops @each_round call:@malloc
define void @each_round(i1 %again) {
entry:
  br label %loop
loop:
  %block = call ptr @malloc(i64 8)
  call void @reads(ptr %block)
  call void @free(ptr %block)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; Two blocks are in use at once.
; EXPECT keeps @across_rounds call:@malloc
define void @across_rounds(i1 %again) {
entry:
  br label %loop
loop:
  %previous = phi ptr [ null, %entry ], [ %block, %loop ]
  %block = call ptr @malloc(i64 8)
  store i8 1, ptr %block
  call void @reads(ptr %previous)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; EXPECT keeps @freed_by_callee call:@malloc
define void @freed_by_callee() {
  %block = call ptr @malloc(i64 8)
  call void @may_free(ptr %block)
  ret void
}

; EXPECT keeps @other_family call:@malloc
define void @other_family() {
  %block = call ptr @malloc(i64 8)
  call void @other_free(ptr %block)
  ret void
}

; EXPECT keeps @beside_setjmp call:@malloc
define void @beside_setjmp(ptr %buffer) {
  %again = call i32 @setjmp(ptr %buffer)
  %block = call ptr @malloc(i64 8)
  call void @reads(ptr %block)
  ret void
}

; In a shared slot, the second round would write what the first made constant.
; EXPECT keeps @made_constant call:@malloc
; EXPECT drops @filled call:@malloc
declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define void @made_constant(i1 %again) {
entry:
  br label %loop
loop:
  %block = call ptr @malloc(i64 8)
  store i8 1, ptr %block
  %token = call ptr @llvm.invariant.start.p0(i64 8, ptr %block)
  br i1 %again, label %loop, label %done
done:
  ret void
}
define void @filled() {
  %block = call ptr @malloc(i64 8)
  call void @llvm.memset.p0.i64(ptr %block, i8 1, i64 8, i1 false)
  ret void
}

; The callee may leave poison in the block, where the next round must find undef.
; EXPECT drops @fresh_each_round call:@malloc
; EXPECT keeps @fresh_each_round store
; EXPECT keeps @fresh_once alloca
declare void @updates(ptr captures(none) nofree)
define void @fresh_each_round(i1 %again) {
entry:
  br label %loop
loop:
  %block = call ptr @malloc(i64 8)
  call void @updates(ptr %block)
  call void @free(ptr %block)
  br i1 %again, label %loop, label %done
done:
  ret void
}
; EXPECT drops @fresh_once store
define void @fresh_once() {
  %block = call ptr @malloc(i64 8)
  call void @updates(ptr %block)
  call void @free(ptr %block)
  ret void
}

; The callee reads the allocator's own record of the block.
; EXPECT keeps @asks_allocator call:@malloc
declare i64 @usable_size(ptr allocptr readonly captures(none))
define i64 @asks_allocator() {
  %block = call ptr @malloc(i64 8)
  %size = call i64 @usable_size(ptr %block)
  ret i64 %size
}

; The result is the block, whatever `captures` says.
; EXPECT keeps @freed_as_result call:@malloc
; EXPECT drops @read_as_result call:@malloc
declare ptr @same(ptr returned readnone captures(none))
define void @freed_as_result() {
  %block = call ptr @malloc(i64 8)
  %again = call ptr @same(ptr %block)
  call void @free(ptr %again)
  ret void
}
define void @read_as_result() {
  %block = call ptr @malloc(i64 8)
  %again = call ptr @same(ptr %block)
  call void @reads(ptr %again)
  call void @free(ptr %block)
  ret void
}
