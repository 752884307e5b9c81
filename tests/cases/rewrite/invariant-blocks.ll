; A slot that is zeroed changes, so no load from it may be invariant.

declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)

define i8 @reads_once(ptr %p) {
  %byte = load i8, ptr %p, !invariant.load !0
  ret i8 %byte
}

; EXPECT drops @plain call:@calloc
define i8 @plain() {
  %block = call ptr @calloc(i64 1, i64 8)
  %byte = load i8, ptr %block
  call void @free(ptr %block)
  ret i8 %byte
}

; EXPECT keeps @invariant_here call:@calloc
define i8 @invariant_here() {
  %block = call ptr @calloc(i64 1, i64 8)
  %byte = load i8, ptr %block, !invariant.load !0
  call void @free(ptr %block)
  ret i8 %byte
}

; EXPECT keeps @invariant_in_callee call:@calloc
define i8 @invariant_in_callee() {
  %block = call ptr @calloc(i64 1, i64 8)
  %byte = call i8 @reads_once(ptr %block)
  call void @free(ptr %block)
  ret i8 %byte
}

; EXPECT drops @one_group call:@malloc
define i8 @one_group(i8 %x) {
  %block = call ptr @malloc(i64 8)
  store i8 %x, ptr %block, !invariant.group !0
  %byte = load i8, ptr %block, !invariant.group !0
  call void @free(ptr %block)
  ret i8 %byte
}

; Each round's pointer starts a group of its own, and one slot would join them.
; EXPECT keeps @group_for_each_round call:@malloc
define i8 @group_for_each_round() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %block = call ptr @malloc(i64 8)
  store i8 %i, ptr %block, !invariant.group !0
  %byte = load i8, ptr %block, !invariant.group !0
  call void @free(ptr %block)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i8 %byte
}

!0 = !{}
