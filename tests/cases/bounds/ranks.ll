; A rank that falls on every path, though not by a fixed step.
declare i1 @coin()
declare i8 @byte()

; EXPECT loop @steps_by_path %head max<=50
; FORBID loop @steps_by_path %head max<50
define void @steps_by_path() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %go = icmp ult i8 %i, 100
  br i1 %go, label %body, label %done
body:
  %c = call i1 @coin()
  br i1 %c, label %far, label %latch
far:
  br label %latch
latch:
  %step = phi i8 [ 2, %body ], [ 7, %far ]
  %next = add i8 %i, %step
  br label %head
done:
  ret void
}

; Refuted by a @coin that is always false.
; FORBID loop @may_stand_still %head bounded
define void @may_stand_still() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %go = icmp ult i8 %i, 100
  br i1 %go, label %body, label %done
body:
  %c = call i1 @coin()
  br i1 %c, label %far, label %latch
far:
  br label %latch
latch:
  %step = phi i8 [ 0, %body ], [ 7, %far ]
  %next = add i8 %i, %step
  br label %head
done:
  ret void
}

; EXPECT loop @closing_in %head max<=50
; FORBID loop @closing_in %head max<50
define void @closing_in() {
entry:
  br label %head
head:
  %low = phi i8 [ 0, %entry ], [ %low.next, %join ]
  %high = phi i8 [ 50, %entry ], [ %high.next, %join ]
  %go = icmp slt i8 %low, %high
  br i1 %go, label %body, label %done
body:
  %c = call i1 @coin()
  %up = add nsw i8 %low, 1
  %down = add nsw i8 %high, -1
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %low.next = phi i8 [ %up, %left ], [ %low, %right ]
  %high.next = phi i8 [ %high, %left ], [ %down, %right ]
  br label %head
done:
  ret void
}

; FORBID loop @one_end_rests %head bounded
define void @one_end_rests() {
entry:
  br label %head
head:
  %low = phi i8 [ 0, %entry ], [ %low.next, %join ]
  %high = phi i8 [ 50, %entry ], [ %high.next, %join ]
  %go = icmp slt i8 %low, %high
  br i1 %go, label %body, label %done
body:
  %c = call i1 @coin()
  %up = add nsw i8 %low, 1
  %down = add nsw i8 %high, 0
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %low.next = phi i8 [ %up, %left ], [ %low, %right ]
  %high.next = phi i8 [ %high, %left ], [ %down, %right ]
  br label %head
done:
  ret void
}

; EXPECT loop @binary_search %head max<=10
; FORBID loop @binary_search %head max<10
define void @binary_search() {
entry:
  br label %head
head:
  %low = phi i16 [ 0, %entry ], [ %low.next, %join ]
  %high = phi i16 [ 1000, %entry ], [ %high.next, %join ]
  %go = icmp ult i16 %low, %high
  br i1 %go, label %body, label %done
body:
  %width = sub i16 %high, %low
  %half = lshr i16 %width, 1
  %middle = add i16 %low, %half
  %c = call i1 @coin()
  br i1 %c, label %above, label %join
above:
  %past = add i16 %middle, 1
  br label %join
join:
  %low.next = phi i16 [ %past, %above ], [ %low, %body ]
  %high.next = phi i16 [ %high, %above ], [ %middle, %body ]
  br label %head
done:
  ret void
}

; Refuted by a @coin that is always true: %low stays at 999.
; FORBID loop @search_that_sticks %head bounded
define void @search_that_sticks() {
entry:
  br label %head
head:
  %low = phi i16 [ 0, %entry ], [ %low.next, %join ]
  %high = phi i16 [ 1000, %entry ], [ %high.next, %join ]
  %go = icmp ult i16 %low, %high
  br i1 %go, label %body, label %done
body:
  %width = sub i16 %high, %low
  %half = lshr i16 %width, 1
  %middle = add i16 %low, %half
  %c = call i1 @coin()
  br i1 %c, label %above, label %join
above:
  %past = add i16 %middle, 0
  br label %join
join:
  %low.next = phi i16 [ %past, %above ], [ %low, %body ]
  %high.next = phi i16 [ %high, %above ], [ %middle, %body ]
  br label %head
done:
  ret void
}

; EXPECT loop @inner_loop_helps %head max<=9
; FORBID loop @inner_loop_helps %head max<9
define void @inner_loop_helps() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %skip
skip:
  %j = phi i32 [ %i, %head ], [ %j.next, %skip ]
  %j.next = add nsw i32 %j, 1
  %c = call i1 @coin()
  br i1 %c, label %skip, label %latch
latch:
  %next = add nsw i32 %j, 1
  %go = icmp slt i32 %next, 10
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by two rounds of %skip in each round.
; FORBID loop @inner_loop_undoes %head bounded
define void @inner_loop_undoes() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %skip
skip:
  %j = phi i32 [ %i, %head ], [ %j.next, %skip ]
  %j.next = add nsw i32 %j, -1
  %c = call i1 @coin()
  br i1 %c, label %skip, label %latch
latch:
  %next = add nsw i32 %j, 1
  %go = icmp slt i32 %next, 10
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @merge %head max<=29
; FORBID loop @merge %head max<29
define void @merge() {
entry:
  br label %head
head:
  %a = phi i8 [ 0, %entry ], [ %a.next, %join ]
  %b = phi i8 [ 0, %entry ], [ %b.next, %join ]
  %more.a = icmp ult i8 %a, 10
  %more.b = icmp ult i8 %b, 20
  %go = and i1 %more.a, %more.b
  br i1 %go, label %body, label %done
body:
  %a.up = add i8 %a, 1
  %b.up = add i8 %b, 1
  %c = call i1 @coin()
  br i1 %c, label %first, label %join
first:
  br label %join
join:
  %a.next = phi i8 [ %a.up, %first ], [ %a, %body ]
  %b.next = phi i8 [ %b, %first ], [ %b.up, %body ]
  br label %head
done:
  ret void
}

; FORBID loop @merge_that_sticks %head bounded
define void @merge_that_sticks() {
entry:
  br label %head
head:
  %a = phi i8 [ 0, %entry ], [ %a.next, %join ]
  %b = phi i8 [ 0, %entry ], [ %b.next, %join ]
  %more.a = icmp ult i8 %a, 10
  %more.b = icmp ult i8 %b, 20
  %go = and i1 %more.a, %more.b
  br i1 %go, label %body, label %done
body:
  %a.up = add i8 %a, 1
  %b.up = add i8 %b, 0
  %c = call i1 @coin()
  br i1 %c, label %first, label %join
first:
  br label %join
join:
  %a.next = phi i8 [ %a.up, %first ], [ %a, %body ]
  %b.next = phi i8 [ %b, %first ], [ %b.up, %body ]
  br label %head
done:
  ret void
}

; EXPECT loop @behind_cleanup %head max<=5
; FORBID loop @behind_cleanup %head max<5
define void @behind_cleanup() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %cleanup ]
  %next = add i8 %i, 1
  %c = call i1 @coin()
  br i1 %c, label %cleanup, label %test
test:
  %go = icmp ult i8 %i, 5
  br i1 %go, label %on, label %cleanup
on:
  br label %cleanup
cleanup:
  %where = phi i32 [ 1, %head ], [ 2, %test ], [ 0, %on ]
  switch i32 %where, label %done [ i32 0, label %head ]
done:
  ret void
}

; Refuted by a @coin that is always true.
; FORBID loop @round_the_test %head bounded
define void @round_the_test() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %cleanup ]
  %next = add i8 %i, 1
  %c = call i1 @coin()
  br i1 %c, label %cleanup, label %test
test:
  %go = icmp ult i8 %i, 5
  br i1 %go, label %on, label %cleanup
on:
  br label %cleanup
cleanup:
  %where = phi i32 [ 0, %head ], [ 2, %test ], [ 0, %on ]
  switch i32 %where, label %done [ i32 0, label %head ]
done:
  ret void
}

; EXPECT loop @chunks %head max<=1024
; FORBID loop @chunks %head max<1024
define void @chunks(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ %n, %entry ], [ %next, %body ]
  %go = icmp ne i16 %x, 0
  br i1 %go, label %body, label %done
body:
  %large = icmp ugt i16 %x, 64
  %step = select i1 %large, i16 64, i16 %x
  %next = sub i16 %x, %step
  br label %head
done:
  ret void
}

; Refuted by %n = 65535: the last 959 are taken one by one.
; FORBID loop @crumbs %head max<1900
define void @crumbs(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ %n, %entry ], [ %next, %body ]
  %go = icmp ne i16 %x, 0
  br i1 %go, label %body, label %done
body:
  %large = icmp ugt i16 %x, 1000
  %step = select i1 %large, i16 64, i16 1
  %next = sub i16 %x, %step
  br label %head
done:
  ret void
}

; EXPECT loop @trial_division %head max<=254
; FORBID loop @trial_division %head max<254
define void @trial_division(i16 %n) {
entry:
  %limit = zext i16 %n to i32
  br label %head
head:
  %x = phi i32 [ 2, %entry ], [ %next, %body ]
  %square = mul nsw i32 %x, %x
  %go = icmp sle i32 %square, %limit
  br i1 %go, label %body, label %done
body:
  %next = add i32 %x, 1
  br label %head
done:
  ret void
}

; FORBID loop @square_wraps %head bounded
define void @square_wraps(i16 %n) {
entry:
  %limit = add i32 2147483647, 0
  br label %head
head:
  %x = phi i32 [ 2, %entry ], [ %next, %body ]
  %square = mul i32 %x, %x
  %go = icmp sle i32 %square, %limit
  br i1 %go, label %body, label %done
body:
  %next = add i32 %x, 1
  br label %head
done:
  ret void
}
