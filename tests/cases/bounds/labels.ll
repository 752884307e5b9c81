; What a bound rests on. No claim can ask that, so unit/counts.c checks the lines with RESTS.
declare void @llvm.assume(i1)
declare i8 @llvm.abs.i8(i8, i1)

; Only undefined behaviour stops it.
; RESTS @assumed on no-ub
define void @assumed(i8 %start) {
entry:
  %low = and i8 %start, 63
  %limit = add i8 %low, 7
  br label %head
head:
  %i = phi i8 [ %low, %entry ], [ %next, %head ]
  %go = icmp ne i8 %i, %limit
  call void @llvm.assume(i1 %go)
  %next = add i8 %i, 1
  br label %head
}

; Only undefined behaviour keeps it from leaving at once.
; RESTS @two_idle_tests on no-ub
define void @two_idle_tests(i8 %a, i8 %b) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %a.next = add nuw i8 %a, 1
  %b.next = add nuw i8 %b, 1
  %a.fits = icmp ne i8 %a.next, 0
  %b.fits = icmp ne i8 %b.next, 0
  %both = and i1 %a.fits, %b.fits
  br i1 %both, label %latch, label %done
latch:
  %next = add i8 %i, 1
  %go = icmp ne i8 %i, 9
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @dead_case %head exact=9
; RESTS @dead_case on no-ub
define void @dead_case() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  switch i8 %i, label %latch [
    i8 3, label %early
    i8 9, label %done
  ]
latch:
  %next = add i8 %i, 1
  br label %head
early:
  unreachable
done:
  ret void
}

; FORBID loop @live_case %head exact=9
; RESTS @live_case on nothing
define void @live_case() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  switch i8 %i, label %latch [
    i8 3, label %early
    i8 9, label %done
  ]
latch:
  %next = add i8 %i, 1
  br label %head
early:
  ret void
done:
  ret void
}

; With an odd %n it makes progress, to `unreachable`.
; EXPECT loop @dead_exit %head max<=127
; RESTS @dead_exit on no-ub and progress
define void @dead_exit(i8 %n) mustprogress {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %round = phi i32 [ 0, %entry ], [ %round.next, %latch ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %is_late = icmp eq i32 %round, 1000
  br i1 %is_late, label %late, label %latch
latch:
  %next = add i8 %i, 2
  %round.next = add i32 %round, 1
  br label %head
late:
  unreachable
done:
  ret void
}

; Refuted by an odd %n.
; FORBID loop @live_exit %head max<1000
; RESTS @live_exit on nothing
define void @live_exit(i8 %n) mustprogress {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %round = phi i32 [ 0, %entry ], [ %round.next, %latch ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %is_late = icmp eq i32 %round, 1000
  br i1 %is_late, label %late, label %latch
latch:
  %next = add i8 %i, 2
  %round.next = add i32 %round, 1
  br label %head
late:
  ret void
done:
  ret void
}

; EXPECT loop @no_exit %head max<=127
; RESTS @no_exit on progress
define void @no_exit(i8 %n) mustprogress {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %round = phi i32 [ 0, %entry ], [ %round.next, %latch ]
  %go = icmp ne i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %is_late = icmp eq i32 %round, 1000
  br i1 %is_late, label %late, label %latch
latch:
  %next = add i8 %i, 2
  %round.next = add i32 %round, 1
  br label %head
late:
  br label %latch
done:
  ret void
}

; The first exit gives the bound, but only the second keeps %j from wrapping. If %i wraps instead,
; an %n of 20 takes 211 backedges.
; EXPECT loop @helped_by_flag %head max<=200
; RESTS @helped_by_flag on no-ub
define void @helped_by_flag(i8 %n, ptr %port) {
entry:
  %room = xor i8 %n, -1
  br label %head
head:
  %i = phi i4 [ 0, %entry ], [ %i.next, %latch ]
  %j = phi i8 [ %room, %entry ], [ %j.next, %latch ]
  %k = phi i16 [ 0, %entry ], [ %k.next, %latch ]
  %k.low = trunc i16 %k to i8
  %few = icmp ne i8 %k.low, -1
  br i1 %few, label %second, label %done
second:
  %i.wide = zext i4 %i to i8
  %go = icmp ne i8 %i.wide, %n
  br i1 %go, label %third, label %done
third:
  %j.wide = zext i8 %j to i16
  %sum = add i16 %j.wide, %k
  %small = icmp ult i16 %sum, 400
  br i1 %small, label %latch, label %done
latch:
  %i.next = add nuw i4 %i, 1
  %j.next = add i8 %j, 1
  %k.next = add i16 %k, 1
  %more = load volatile i1, ptr %port
  br i1 %more, label %head, label %done
done:
  ret void
}

; EXPECT loop @helped_plainly %head max<=200
; RESTS @helped_plainly on nothing
define void @helped_plainly(i8 %n, ptr %port) {
entry:
  %room = xor i8 %n, -1
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %j = phi i8 [ %room, %entry ], [ %j.next, %latch ]
  %k = phi i16 [ 0, %entry ], [ %k.next, %latch ]
  %k.low = trunc i16 %k to i8
  %few = icmp ne i8 %k.low, -1
  br i1 %few, label %second, label %done
second:
  %go = icmp ne i8 %i, %n
  br i1 %go, label %third, label %done
third:
  %j.wide = zext i8 %j to i16
  %sum = add i16 %j.wide, %k
  %small = icmp ult i16 %sum, 400
  br i1 %small, label %latch, label %done
latch:
  %i.next = add i8 %i, 1
  %j.next = add i8 %j, 1
  %k.next = add i16 %k, 1
  %more = load volatile i1, ptr %port
  br i1 %more, label %head, label %done
done:
  ret void
}

; EXPECT loop @halves %head max<=7
; RESTS @halves on nothing
define void @halves(i8 %n) {
entry:
  br label %head
head:
  %x = phi i8 [ %n, %entry ], [ %next, %head ]
  %next = lshr i8 %x, 1
  %go = icmp ne i8 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; No branch depends on the assumption. Without it, %by may be 1.
; EXPECT loop @divides_as_assumed %head max<=1
; RESTS @divides_as_assumed on no-ub
define void @divides_as_assumed(i8 %n, i8 %by) {
entry:
  br label %head
head:
  %x = phi i8 [ %n, %entry ], [ %next, %head ]
  %large = icmp ugt i8 %by, 15
  call void @llvm.assume(i1 %large)
  %next = udiv i8 %x, %by
  %go = icmp ne i8 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; A processor may take a shift by 32 for one by 0.
; RESTS @shifts_too_far on no-ub
define void @shifts_too_far(i8 %n, i8 range(i8 1, 0) %by) {
entry:
  br label %head
head:
  %x = phi i8 [ %n, %entry ], [ %next, %head ]
  %next = lshr i8 %x, %by
  %go = icmp ne i8 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; If the size of -128 wraps, the step is 0.
; EXPECT loop @steps_by_size %head max<=100
; RESTS @steps_by_size on no-ub
define void @steps_by_size(ptr %port) {
entry:
  br label %head
head:
  %i = phi i16 [ 0, %entry ], [ %next, %head ]
  %number = load volatile i8, ptr %port
  %size = call i8 @llvm.abs.i8(i8 %number, i1 true)
  %wide = sext i8 %size to i16
  %step = add i16 %wide, 128
  %next = add i16 %i, %step
  %go = icmp ult i16 %i, 12800
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @remainder %head max<=3
; RESTS @remainder on nothing
define void @remainder(i8 %n, i1 %skip, ptr %port) {
entry:
  %whole = and i8 %n, -4
  br i1 %skip, label %other, label %join
other:
  br label %join
join:
  %start = phi i8 [ %whole, %entry ], [ %n, %other ]
  br label %head
head:
  %i = phi i8 [ %start, %join ], [ %next, %head ]
  %next = add i8 %i, 1
  %short = icmp ne i8 %i, %n
  %more = load volatile i1, ptr %port
  %go = and i1 %short, %more
  br i1 %go, label %head, label %done
done:
  ret void
}

; If the flag is broken, the counter sticks at an odd number.
; EXPECT loop @remainder_by_or %head max<=3
; RESTS @remainder_by_or on no-ub
define void @remainder_by_or(i8 %n, i1 %skip, ptr %port) {
entry:
  %whole = and i8 %n, -4
  br i1 %skip, label %other, label %join
other:
  br label %join
join:
  %start = phi i8 [ %whole, %entry ], [ %n, %other ]
  br label %head
head:
  %i = phi i8 [ %start, %join ], [ %next, %head ]
  %next = or disjoint i8 %i, 1
  %short = icmp ne i8 %i, %n
  %more = load volatile i1, ptr %port
  %go = and i1 %short, %more
  br i1 %go, label %head, label %done
done:
  ret void
}

; What a deduced attribute rests on is in the proof, but not in the label. With an %n of 1, the
; call spins after 20 backedges.
; EXPECT loop @lands_past_call %head max<=3
; RESTS @lands_past_call on no-ub
define void @lands_past_call(i8 range(i8 0, 10) %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %is_late = icmp eq i8 %i, 60
  call void @spins_if(i1 %is_late)
  %next = add nuw i8 %i, 3
  %go = icmp ne i8 %i, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

define void @spins_if(i1 %spins) mustprogress {
entry:
  br label %head
head:
  br i1 %spins, label %head, label %done
done:
  ret void
}
