; Writes, sizes and jumps that the text of a loop does not show.

@table = global [100 x i32] zeroinitializer
@head = alias [1 x i32], ptr @table
@gathered = appending global [4 x i32] zeroinitializer

declare i1 @more()
declare i32 @setjmp(ptr) returns_twice

; Roots of one name may still be two, and %other may be %limit.
; FORBID loop @distinct_roots %loop exact
define void @distinct_roots(ptr %limit, ptr %other) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %n = load i8, ptr %limit, !tbaa !4
  store i8 9, ptr %other, !tbaa !5
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Under one root, the two types do not overlap.
; EXPECT loop @one_root %loop exact
define void @one_root(ptr %limit, ptr %other) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %n = load i8, ptr %limit, !tbaa !4
  store i8 9, ptr %other, !tbaa !7
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; With a `vscale` of 2 the store covers the limit.
; FORBID loop @scalable_store %loop exact
define void @scalable_store(ptr %base) {
entry:
  %limit = getelementptr i8, ptr %base, i64 16
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %n = load i8, ptr %limit
  store <vscale x 16 x i8> zeroinitializer, ptr %base
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A lane may point to the limit.
; FORBID loop @scatter %loop exact
define void @scatter(ptr %limit, <2 x ptr> %lanes) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %n = load i8, ptr %limit
  call void @llvm.masked.scatter.v2i8.v2p0(<2 x i8> zeroinitializer, <2 x ptr> %lanes, <2 x i1> splat (i1 true))
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The alias is the same memory.
; FORBID loop @through_alias %loop exact
define void @through_alias() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %n = load i8, ptr @table
  store i8 9, ptr @head
  %next = add i8 %i, 1
  %more = icmp ult i8 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The alias is the start of 100 elements.
; FORBID loop @alias_size %loop max<=98
define void @alias_size() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr @head, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The linker adds the elements of other modules.
; FORBID loop @appending_size %loop max<=1000
define void @appending_size() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr @gathered, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; With a `vscale` of 2 it has 8 elements.
; FORBID loop @scalable_size %loop max<=6
define void @scalable_size() {
entry:
  %slot = alloca <vscale x 4 x i32>
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %slot, i64 %i
  store i32 0, ptr %p
  %next = add i64 %i, 1
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; If @more jumps back to the first round's `setjmp`, the rounds start over.
; FORBID loop @jumps_back %loop bounded
define void @jumps_back(ptr %buffer) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %is_first = icmp eq i8 %i, 0
  br i1 %is_first, label %mark, label %latch
mark:
  call i32 @setjmp(ptr %buffer)
  br label %latch
latch:
  call i1 @more()
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, 5
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Memory may change its type. If %other is %cell, the untagged load reads 0 in every round.
; FORBID loop @cell_changes_type %loop bounded
define void @cell_changes_type(ptr %cell, ptr %other) {
entry:
  store i8 0, ptr %cell, !tbaa !4
  br label %loop
loop:
  %old = load i8, ptr %cell
  %new = add nuw i8 %old, 1
  store i8 %new, ptr %cell, !tbaa !4
  %i = load i8, ptr %cell, !tbaa !4
  store i8 0, ptr %other, !tbaa !7
  %more = icmp ult i8 %i, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT loop @cell_keeps_type %loop max<=9
define void @cell_keeps_type(ptr %cell, ptr %other) {
entry:
  store i8 0, ptr %cell, !tbaa !4
  br label %loop
loop:
  %old = load i8, ptr %cell, !tbaa !4
  %new = add nuw i8 %old, 1
  store i8 %new, ptr %cell, !tbaa !4
  %i = load i8, ptr %cell, !tbaa !4
  store i8 0, ptr %other, !tbaa !7
  %more = icmp ult i8 %i, 10
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; `__builtin_setjmp` has no `returns_twice`. After a jump from @more the limit is 7.
; FORBID loop @builtin_jump %loop max<7
define void @builtin_jump(ptr %buffer) {
entry:
  %limit = alloca i8
  store i8 0, ptr %limit
  call i32 @llvm.eh.sjlj.setjmp(ptr %buffer)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %n = load i8, ptr %limit
  %next = add i8 %i, 1
  %again = icmp ult i8 %i, %n
  br i1 %again, label %loop, label %exit
exit:
  store i8 7, ptr %limit
  call i1 @more()
  ret void
}

; With a signalling NaN for %x, each round may or may not make it quiet.
; FORBID loop @chosen_nan %loop bounded
define void @chosen_nan(float %x) mustprogress {
entry:
  br label %loop
loop:
  %root = call float @llvm.sqrt.f32(float %x)
  %again = call i1 @llvm.is.fpclass.f32(float %root, i32 1)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; After a jump from @more the counter starts at -100.
; FORBID loop @cell_after_jump %loop max<100
define void @cell_after_jump(ptr %buffer) {
entry:
  %cell = alloca i8
  store i8 0, ptr %cell
  call i32 @setjmp(ptr %buffer)
  br label %loop
loop:
  %i = load i8, ptr %cell
  %next = add nsw i8 %i, 1
  store i8 %next, ptr %cell
  %again = icmp slt i8 %i, 10
  br i1 %again, label %loop, label %exit
exit:
  store i8 -100, ptr %cell
  call i1 @more()
  ret void
}

!0 = distinct !{!"root"}
!1 = distinct !{!"root"}
!2 = !{!"a", !0, i64 0}
!3 = !{!"b", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!"b", !0, i64 0}
!7 = !{!6, !6, i64 0}

; The loop lies in a cycle with two entries, and is entered at 0 by a block that comes after it.
; EXPECT loop @entered_from_behind %loop max<=100
; FORBID loop @entered_from_behind %loop max<=99
define void @entered_from_behind(i1 %direct, i1 %slow) {
entry:
  br i1 %direct, label %loop, label %behind
loop:
  %i = phi i8 [ 90, %entry ], [ 0, %behind ], [ %next, %loop ]
  %step = select i1 %slow, i8 1, i8 2
  %next = add i8 %i, %step
  %go = icmp ult i8 %i, 100
  br i1 %go, label %loop, label %behind
behind:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
