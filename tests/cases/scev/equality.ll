; Counters that run until they equal a limit, or while they do.
declare void @work()

; EXPECT loop @odd_stride %head exact=171
define void @odd_stride() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, 1
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %head
done:
  ret void
}

; FORBID loop @never_lands %head bounded
define void @never_lands() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, 1
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 2
  br label %head
done:
  ret void
}

; EXPECT loop @masked_limit %head exact
; EXPECT loop @masked_limit %head max<=1073741822
define void @masked_limit(i32 %n) {
entry:
  %whole = and i32 %n, -4
  %ok = icmp ugt i32 %n, 3
  br i1 %ok, label %head, label %done
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add i32 %i, 4
  %go = icmp ne i32 %next, %whole
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @limit_less_its_remainder %head exact
; EXPECT loop @limit_less_its_remainder %head max<=357913941
define void @limit_less_its_remainder(i32 %n) {
entry:
  %rest = urem i32 %n, 12
  %whole = sub i32 %n, %rest
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i32 %i, %whole
  br i1 %go, label %body, label %done
body:
  %next = add i32 %i, 12
  br label %head
done:
  ret void
}

; Refuted by %n = 1.
; FORBID loop @any_limit %head bounded
define void @any_limit(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 4
  br label %head
done:
  ret void
}

; EXPECT loop @any_limit_with_progress %head exact
define void @any_limit_with_progress(i8 %n) mustprogress {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 4
  br label %head
done:
  ret void
}

; EXPECT loop @base_plus_length %head exact
; EXPECT loop @base_plus_length %head max<=65535
define void @base_plus_length(ptr %base, i16 %length) {
entry:
  %wide = zext i16 %length to i64
  %end = getelementptr i32, ptr %base, i64 %wide
  br label %head
head:
  %i = phi ptr [ %base, %entry ], [ %next, %body ]
  %go = icmp ne ptr %i, %end
  br i1 %go, label %body, label %done
body:
  call void @work()
  %next = getelementptr i32, ptr %i, i64 1
  br label %head
done:
  ret void
}

; EXPECT loop @iterators %head exact
define void @iterators(ptr %begin, ptr %end) {
entry:
  br label %head
head:
  %i = phi ptr [ %begin, %entry ], [ %next, %body ]
  %go = icmp ne ptr %i, %end
  br i1 %go, label %body, label %done
body:
  %next = getelementptr inbounds i32, ptr %i, i64 1
  br label %head
done:
  ret void
}

; EXPECT loop @iterators_and_a_call %head exact
define void @iterators_and_a_call(ptr %begin, ptr %end) {
entry:
  br label %head
head:
  %i = phi ptr [ %begin, %entry ], [ %next, %body ]
  %go = icmp ne ptr %i, %end
  br i1 %go, label %body, label %done
body:
  call void @work()
  %next = getelementptr inbounds i32, ptr %i, i64 1
  br label %head
done:
  ret void
}

; Refuted by an %end one byte after %begin.
; FORBID loop @wrapping_iterators %head bounded
define void @wrapping_iterators(ptr %begin, ptr %end) {
entry:
  br label %head
head:
  %i = phi ptr [ %begin, %entry ], [ %next, %body ]
  %go = icmp ne ptr %i, %end
  br i1 %go, label %body, label %done
body:
  call void @work()
  %next = getelementptr i32, ptr %i, i64 1
  br label %head
done:
  ret void
}

; EXPECT loop @either_way %head exact
define void @either_way(i8 %n, i1 %back) {
entry:
  %s = select i1 %back, i8 -1, i8 1
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, %s
  br label %head
done:
  ret void
}

; Refuted by %n = 1, %s = 0.
; FORBID loop @either_way_or_not %head bounded
define void @either_way_or_not(i8 %n, i8 range(i8 -1, 2) %s) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, %s
  br label %head
done:
  ret void
}

; EXPECT loop @while_equal %head exact
; EXPECT loop @while_equal %head max<=1
; FORBID loop @while_equal %head max<1
define void @while_equal(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp eq i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; Refuted by %n = 0, %s = 0.
; FORBID loop @while_equal_standing %head bounded
define void @while_equal_standing(i8 %n, i8 %s) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp eq i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, %s
  br label %head
done:
  ret void
}

; The call may stop the run, so the counter need not land on its limit.
; EXPECT loop @lands_or_never %head exact
; EXPECT loop @lands_or_never %head max<=43
; Refuted by an odd %n, and a call that stops the run once %i is poison.
; FORBID loop @lands_or_never %head max<43
define void @lands_or_never(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  call void @work()
  %next = add nuw i8 %i, 6
  %go = icmp ne i8 %i, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by an odd %n.
; FORBID loop @lands_or_wraps %head bounded
define void @lands_or_wraps(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  call void @work()
  %next = add i8 %i, 6
  %go = icmp ne i8 %i, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

; The promise covers the outer loop only, so the test need never fail.
; Refuted by the only run, which spins in %inner when %i is 8.
; FORBID loop @inner_may_spin %head max<2
define void @inner_may_spin(i8 range(i8 1, 2) %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %go = icmp ne i8 %i, %n
  %spin = icmp eq i8 %i, 8
  br i1 %go, label %inner, label %done
inner:
  br i1 %spin, label %inner, label %latch
latch:
  %next = add i8 %i, 4
  br label %head, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
