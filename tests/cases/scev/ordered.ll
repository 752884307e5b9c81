; Counters that run until they reach or pass a limit.
declare void @work()

; EXPECT loop @by_three %head exact=34
define void @by_three() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, 100
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %head
done:
  ret void
}

; The counter is 0, 100, 200, 44, 144, 244.
; EXPECT loop @second_lap %head exact=5
define void @second_lap() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, 230
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 100
  br label %head
done:
  ret void
}

; EXPECT loop @room_for_a_step %head exact
; EXPECT loop @room_for_a_step %head max<=85
; Refuted by %n = 253.
; FORBID loop @room_for_a_step %head max<85
define void @room_for_a_step(i8 range(i8 0, 254) %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %head
done:
  ret void
}

; Refuted by %n = 255.
; FORBID loop @no_room %head bounded
define void @no_room(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 4
  br label %head
done:
  ret void
}

; EXPECT loop @flagged %head exact
; EXPECT loop @flagged %head max<=63
; Refuted by %n = 252.
; FORBID loop @flagged %head max<63
define void @flagged(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add nuw i8 %i, 4
  br label %head
done:
  ret void
}

; EXPECT loop @last_round_cut_short %head max<=63
; Refuted by %n = 255 and a @work that exits when %i is 252.
; FORBID loop @last_round_cut_short %head max<63
define void @last_round_cut_short(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  call void @work()
  %next = add nuw i8 %i, 4
  %go = icmp ult i8 %next, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @inclusive_cut_short %head exact
; Refuted by %n = 255 and a @work that exits on its 257th call.
; FORBID loop @inclusive_cut_short %head max<256
define void @inclusive_cut_short(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  call void @work()
  %next = add nuw i8 %i, 1
  %go = icmp ule i8 %i, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @must_progress %head exact
; EXPECT loop @must_progress %head max<=63
define void @must_progress(i8 %n) mustprogress {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 4
  br label %head
done:
  ret void
}

; Refuted by %n = 255: the counter gets there on its third lap.
; FORBID loop @odd_stride_progress %head max<170
define void @odd_stride_progress(i8 %n) mustprogress {
entry:
  br label %head
head:
  %i = phi i8 [ 1, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 3
  br label %head
done:
  ret void
}

; EXPECT loop @whole_steps %head exact
; EXPECT loop @whole_steps %head max<=31
define void @whole_steps(i8 %k) {
entry:
  %m = shl i8 %k, 3
  %n = add i8 %m, 16
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 8
  br label %head
done:
  ret void
}

; EXPECT loop @down_to_the_step %head exact
define void @down_to_the_step(i8 %n, i8 range(i8 1, 0) %s) {
entry:
  br label %head
head:
  %i = phi i8 [ %n, %entry ], [ %next, %body ]
  %go = icmp uge i8 %i, %s
  br i1 %go, label %body, label %done
body:
  %next = sub i8 %i, %s
  br label %head
done:
  ret void
}

; Refuted by %t = 0.
; FORBID loop @down_to_another %head bounded
define void @down_to_another(i8 %n, i8 range(i8 1, 0) %s, i8 %t) {
entry:
  br label %head
head:
  %i = phi i8 [ %n, %entry ], [ %next, %body ]
  %go = icmp uge i8 %i, %t
  br i1 %go, label %body, label %done
body:
  %next = sub i8 %i, %s
  br label %head
done:
  ret void
}

; EXPECT loop @any_stride_or_undefined %head exact
define void @any_stride_or_undefined(i8 %n, i8 %s) mustprogress {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add nsw i8 %i, %s
  br label %head
done:
  ret void
}

; Refuted by %n = 1, %s = 0.
; FORBID loop @stride_may_be_zero %head bounded
define void @stride_may_be_zero(i8 %n, i8 range(i8 0, 4) %s) {
entry:
  %t = mul i8 %s, 2
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp slt i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add nsw i8 %i, %t
  br label %head
done:
  ret void
}

; EXPECT loop @index_runs_down %head exact
; EXPECT loop @index_runs_down %head max<=255
; Refuted by %from = 254, %length = 255.
; FORBID loop @index_runs_down %head max<255
define void @index_runs_down(i8 %from, i8 %length) {
entry:
  br label %head
head:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, %length
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, -1
  br label %head
done:
  ret void
}

; Refuted by %from = 0, %length = 255.
; FORBID loop @index_runs_down_by_two %head bounded
define void @index_runs_down_by_two(i8 %from, i8 %length) {
entry:
  br label %head
head:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, %length
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, -2
  br label %head
done:
  ret void
}

; EXPECT loop @limit_varies %head max<=127
; FORBID loop @limit_varies %head exact
define void @limit_varies(ptr %p) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %n = load volatile i8, ptr %p
  %go = icmp slt i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; FORBID loop @never_fails %head bounded
define void @never_fails() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ule i8 %i, 255
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @fails_at_once %head exact=0
define void @fails_at_once(i8 range(i8 0, 10) %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 20, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @narrow_counter %head exact
; EXPECT loop @narrow_counter %head max<=255
define void @narrow_counter(i32 range(i32 0, 256) %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %go = icmp slt i32 %wide, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; Refuted by %n = 256.
; FORBID loop @narrow_counter_wide_limit %head bounded
define void @narrow_counter_wide_limit(i32 range(i32 0, 257) %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %wide = zext i8 %i to i32
  %go = icmp slt i32 %wide, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @widened_by_flag %head exact
define void @widened_by_flag(i64 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %wide = sext i32 %i to i64
  %go = icmp slt i64 %wide, %n
  br i1 %go, label %body, label %done
body:
  %next = add nsw i32 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @guard_on_the_difference %head max<=9
; Refuted by %a = 0, %b = 9.
; FORBID loop @guard_on_the_difference %head max<9
define void @guard_on_the_difference(i32 %a, i32 %b) {
entry:
  %d = sub i32 %b, %a
  %ok = icmp ult i32 %d, 10
  br i1 %ok, label %head, label %done
head:
  %i = phi i32 [ %a, %entry ], [ %next, %body ]
  %go = icmp ult i32 %i, %b
  br i1 %go, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @meet %head exact
; EXPECT loop @meet %head max<=128
; Refuted by %from = 0, %to = 255.
; FORBID loop @meet %head max<128
define void @meet(i8 %from, i8 %to) {
entry:
  br label %head
head:
  %i = phi i8 [ %from, %entry ], [ %up, %head ]
  %j = phi i8 [ %to, %entry ], [ %down, %head ]
  %up = add i8 %i, 1
  %down = add i8 %j, -1
  %go = icmp ult i8 %i, %j
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @triangle %inner exact
; EXPECT loop @triangle %inner max<=9
; Refuted by the first round of %outer.
; FORBID loop @triangle %inner max<9
; EXPECT range @triangle %left 1..10
; FORBID range @triangle %left 2..10
define void @triangle() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %j.next, %inner ]
  %left = sub i32 10, %j
  %j.next = add i32 %j, 1
  %more = icmp ne i32 %j.next, 10
  br i1 %more, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %go = icmp ne i32 %i.next, 10
  br i1 %go, label %outer, label %done
done:
  ret void
}

; A limit that comes toward the counter may start at the largest number, progress or not.
; Refuted by %from = 0, %to = 255.
; FORBID loop @meet_inclusive %head max<128
define void @meet_inclusive(i8 %from, i8 %to) mustprogress {
entry:
  br label %head
head:
  %i = phi i8 [ %from, %entry ], [ %up, %body ]
  %j = phi i8 [ %to, %entry ], [ %down, %body ]
  %go = icmp ule i8 %i, %j
  br i1 %go, label %body, label %done
body:
  %up = add nuw i8 %i, 1
  %down = sub nuw i8 %j, 1
  br label %head
done:
  ret void
}

; %i may stand still at 10 while %j falls from 255 to 9, which takes one round more than %i has room
; for.
; EXPECT loop @only_the_limit_moves %head max<=246
; FORBID loop @only_the_limit_moves %head max<=245
define void @only_the_limit_moves(i8 %x, i8 %n) {
entry:
  %step = and i8 %x, 3
  br label %head
head:
  %i = phi i8 [ 10, %entry ], [ %up, %head ]
  %j = phi i8 [ %n, %entry ], [ %down, %head ]
  %up = add nuw i8 %i, %step
  %down = sub nuw i8 %j, 1
  %go = icmp ule i8 %i, %j
  br i1 %go, label %head, label %done
done:
  ret void
}
