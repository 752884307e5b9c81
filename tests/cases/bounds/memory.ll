; Limits and counters in memory.
@i = global i32 0
@other = global i32 0
declare void @unknown()
declare void @fill(ptr captures(none))
declare void @keep(ptr)
declare void @write(ptr) nosync memory(argmem: write)

; EXPECT loop @other_object %head exact
define void @other_object(ptr noalias %limit, ptr %out) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  store i32 0, ptr %out
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; Refuted by %out = %limit.
; FORBID loop @same_object %head exact
define void @same_object(ptr %limit, ptr %out) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  store i32 0, ptr %out
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @other_bytes %head exact
define void @other_bytes(ptr %limit) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %out = getelementptr i8, ptr %limit, i64 4
  store i32 0, ptr %out
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; FORBID loop @overlap %head exact
define void @overlap(ptr %limit) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %out = getelementptr i8, ptr %limit, i64 3
  store i32 0, ptr %out
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @other_type %head exact
define void @other_type(ptr %limit, ptr %out) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit, !tbaa !4
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  store float 0.0, ptr %out, !tbaa !5
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; A `char` may alias anything.
; FORBID loop @any_type %head exact
define void @any_type(ptr %limit, ptr %out) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit, !tbaa !4
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  store i8 0, ptr %out, !tbaa !6
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @other_member %head exact
define void @other_member(ptr %limit, ptr %out) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit, !tbaa !8
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  store i32 0, ptr %out, !tbaa !9
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; A plain `int` may be the member.
; FORBID loop @any_member %head exact
define void @any_member(ptr %limit, ptr %out) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit, !tbaa !8
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  store i32 0, ptr %out, !tbaa !4
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @private_slot %head exact
define void @private_slot() {
entry:
  %limit = alloca i32
  call void @fill(ptr %limit)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  call void @unknown()
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; FORBID loop @captured_slot %head exact
define void @captured_slot() {
entry:
  %limit = alloca i32
  call void @keep(ptr %limit)
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  call void @unknown()
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @call_writes_elsewhere %head exact
define void @call_writes_elsewhere(ptr noalias %limit, ptr %out) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  call void @write(ptr %out)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; FORBID loop @call_writes_limit %head exact
define void @call_writes_limit(ptr noalias %limit) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  call void @write(ptr %limit)
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @shared_reference %head exact
define void @shared_reference(ptr noalias readonly %limit) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  call void @unknown()
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; `readonly` speaks of this pointer alone.
; FORBID loop @only_readonly %head exact
define void @only_readonly(ptr readonly %limit) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %n = load i32, ptr %limit
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done
body:
  call void @unknown()
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @global_counter %head max<=10
; FORBID loop @global_counter %head max<10
define void @global_counter() {
entry:
  store i32 0, ptr @i
  br label %head
head:
  %now = load i32, ptr @i
  %go = icmp slt i32 %now, 10
  br i1 %go, label %body, label %done
body:
  store i32 0, ptr @other
  %again = load i32, ptr @i
  %next = add nsw i32 %again, 1
  store i32 %next, ptr @i
  br label %head
done:
  ret void
}

; Refuted by %out = @i.
; FORBID loop @counter_reset %head bounded
define void @counter_reset(ptr %out) {
entry:
  store i32 0, ptr @i
  br label %head
head:
  %now = load i32, ptr @i
  %go = icmp slt i32 %now, 10
  br i1 %go, label %body, label %done
body:
  store i32 0, ptr %out
  %again = load i32, ptr @i
  %next = add nsw i32 %again, 1
  store i32 %next, ptr @i
  br label %head
done:
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!1, !1, i64 0}
!7 = !{!"pair", !2, i64 0, !2, i64 4}
!8 = !{!7, !2, i64 0}
!9 = !{!7, !2, i64 4}
