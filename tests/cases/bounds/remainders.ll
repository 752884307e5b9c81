; `counter != limit`, where only the distance between the two is small.
declare void @may_exit()

; EXPECT loop @after_vector_loop %head max<=6
; FORBID loop @after_vector_loop %head max<6
define void @after_vector_loop(i64 %n) {
entry:
  %whole = and i64 %n, -8
  %few = icmp ult i64 %n, 8
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %choose
choose:
  br i1 %few, label %rest, label %vector
vector:
  %all = icmp eq i64 %whole, %n
  br i1 %all, label %done, label %rest
rest:
  %start = phi i64 [ 0, %choose ], [ %whole, %vector ]
  br label %head
head:
  %i = phi i64 [ %start, %rest ], [ %next, %head ]
  %next = add i64 %i, 1
  %go = icmp ne i64 %next, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by %n = 1000 with %overlap true.
; FORBID loop @instead_of_vector_loop %head max<999
define void @instead_of_vector_loop(i64 %n, i1 %overlap) {
entry:
  %whole = and i64 %n, -8
  %few = icmp ult i64 %n, 8
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %choose
choose:
  br i1 %overlap, label %rest, label %vector
vector:
  %all = icmp eq i64 %whole, %n
  br i1 %all, label %done, label %rest
rest:
  %start = phi i64 [ 0, %choose ], [ %whole, %vector ]
  br label %head
head:
  %i = phi i64 [ %start, %rest ], [ %next, %head ]
  %next = add i64 %i, 1
  %go = icmp ne i64 %next, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @must_hit %head max<=3
; FORBID loop @must_hit %head max<3
define void @must_hit(i64 %base, i1 %c) {
entry:
  %end = add nuw i64 %base, 12
  br i1 %c, label %other, label %rest
other:
  %later = add nuw i64 %base, 2
  br label %rest
rest:
  %start = phi i64 [ %base, %entry ], [ %later, %other ]
  br label %head
head:
  %i = phi i64 [ %start, %rest ], [ %next, %head ]
  %next = add nuw i64 %i, 3
  %go = icmp ne i64 %next, %end
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by %c = true and a @may_exit that exits at its 100th call.
; FORBID loop @may_miss %head max<99
define void @may_miss(i64 %base, i1 %c) {
entry:
  %end = add nuw i64 %base, 12
  br i1 %c, label %other, label %rest
other:
  %later = add nuw i64 %base, 2
  br label %rest
rest:
  %start = phi i64 [ %base, %entry ], [ %later, %other ]
  br label %head
head:
  %i = phi i64 [ %start, %rest ], [ %next, %head ]
  call void @may_exit()
  %next = add nuw i64 %i, 3
  %go = icmp ne i64 %next, %end
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @unrolled %head max<=6
; FORBID loop @unrolled %head max<6
define void @unrolled(i64 %bytes) {
entry:
  %items = lshr i64 %bytes, 5
  %count = add i64 %items, 1
  %extra = and i64 %count, 7
  %field = and i64 %bytes, 224
  %none = icmp eq i64 %field, 224
  br i1 %none, label %done, label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %head ]
  %next = add i64 %i, 1
  %go = icmp ne i64 %next, %extra
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by %bytes = 224: %extra is 0, so the counter wraps.
; FORBID loop @wrongly_guarded %head max<1000
define void @wrongly_guarded(i64 %bytes) {
entry:
  %items = lshr i64 %bytes, 5
  %count = add i64 %items, 1
  %extra = and i64 %count, 7
  %field = and i64 %bytes, 224
  %none = icmp eq i64 %field, 192
  br i1 %none, label %done, label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %head ]
  %next = add i64 %i, 1
  %go = icmp ne i64 %next, %extra
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @ring %head max<=15
; FORBID loop @ring %head max<15
define void @ring(i8 %n) {
entry:
  %end = and i8 %n, 15
  br label %head
head:
  %x = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %x, %end
  br i1 %go, label %body, label %done
body:
  %up = add i8 %x, 1
  %next = and i8 %up, 15
  br label %head
done:
  ret void
}

; Refuted by %n = 16.
; FORBID loop @end_outside_ring %head bounded
define void @end_outside_ring(i8 %n) {
entry:
  %end = and i8 %n, 31
  br label %head
head:
  %x = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i8 %x, %end
  br i1 %go, label %body, label %done
body:
  %up = add i8 %x, 1
  %next = and i8 %up, 15
  br label %head
done:
  ret void
}

; A limit of 0 would be missed, and the counter would then overflow. The inner loop does not keep it
; from getting that far.
; EXPECT loop @around_a_counted_loop %head max<=6
; FORBID loop @around_a_counted_loop %head max<=5
define void @around_a_counted_loop(i8 %x, i8 %step) {
entry:
  %small = icmp ult i8 %x, 8
  br i1 %small, label %head, label %done
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i8 [ %i, %head ], [ %on, %inner ]
  %on = add i8 %j, 1
  %again = icmp ne i8 %on, %step
  br i1 %again, label %inner, label %latch
latch:
  %next = add nuw i8 %i, 1
  %go = icmp ne i8 %next, %x
  br i1 %go, label %head, label %done
done:
  ret void
}

; With a limit of 0, this one may take 100 backedges and then spin in its inner loop.
; FORBID loop @around_a_spinning_loop %head max<=99
define void @around_a_spinning_loop(i8 %x, i8 %step) {
entry:
  %small = icmp ult i8 %x, 8
  br i1 %small, label %head, label %done
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i8 [ %i, %head ], [ %on, %inner ]
  %on = add i8 %j, 0
  %again = icmp eq i8 %on, %step
  br i1 %again, label %inner, label %latch
latch:
  %next = add nuw i8 %i, 1
  %go = icmp ne i8 %next, %x
  br i1 %go, label %head, label %done
done:
  ret void
}

; The same argument where the loop is plain, but its count, `%x - 1`, may be any number.
; EXPECT loop @count_may_wrap %head max<=98
; FORBID loop @count_may_wrap %head max<=97
define void @count_may_wrap(i32 %x) {
entry:
  %small = icmp ult i32 %x, 100
  br i1 %small, label %head, label %done
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add nuw i32 %i, 1
  %go = icmp ne i32 %next, %x
  br i1 %go, label %head, label %done
done:
  ret void
}

; FORBID loop @count_does_wrap %head max<=4294967294
define void @count_does_wrap(i32 %x) {
entry:
  %small = icmp ult i32 %x, 100
  br i1 %small, label %head, label %done
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %next = add i32 %i, 1
  %go = icmp ne i32 %next, %x
  br i1 %go, label %head, label %done
done:
  ret void
}
