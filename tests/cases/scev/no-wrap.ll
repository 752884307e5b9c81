; No-wrap facts and ranges that take the formula of a value.

; EXPECT scev-flag @counted %sum nuw
; EXPECT flag @counted %sum nuw
; EXPECT range @counted %sum 3..202
; The last is 202.
; FORBID flag @counted %sum nsw
; FORBID scev-flag @counted %sum nsw
define void @counted(ptr %out) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %sum = add i8 %i, 3
  store i8 %sum, ptr %out
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, 200
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT range @running_total %total 0..45
; Refuted by the last round.
; FORBID range @running_total %total 0..44
define i8 @running_total() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %total = phi i8 [ 0, %entry ], [ %total.next, %head ]
  %next = add i8 %i, 1
  %total.next = add i8 %total, %next
  %go = icmp ne i8 %next, 10
  br i1 %go, label %head, label %done
done:
  ret i8 %total
}

; EXPECT flag @mirror %back nuw
; Refuted by %n = 0, since nothing guards that loop.
; FORBID flag @mirror_unguarded %last nuw
define void @mirror(ptr %out, i8 noundef %n) {
entry:
  %any = icmp ne i8 %n, 0
  %last = add i8 %n, -1
  br i1 %any, label %head, label %done
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %back = sub i8 %last, %i
  store i8 %back, ptr %out
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

define void @mirror_unguarded(ptr %out, i8 noundef %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %last = sub i8 %n, %i
  store i8 %last, ptr %out
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT range @cancels %rest 5..5
; Each use of undef may differ.
; FORBID range @cancels_undef %rest 5..5
define i8 @cancels(i8 noundef %x) {
  %more = add i8 %x, 5
  %rest = sub i8 %more, %x
  ret i8 %rest
}

define i8 @cancels_undef(i8 %x) {
  %more = add i8 %x, 5
  %rest = sub i8 %more, %x
  ret i8 %rest
}

; The product is 2 * %x. Refuted by %x = -128, for which %flipped is 0.
; FORBID scev-flag @other_operands %twice nsw
define noundef i8 @other_operands(i8 %x) {
  %flipped = add i8 %x, -128
  %twice = mul nsw i8 %flipped, 2
  ret i8 %twice
}

; The second test ends the loop at once, whatever the count of the first.
; Refuted by %from = 127.
; FORBID range @bound_below_formula %i 0..126
define i8 @bound_below_formula(i8 noundef range(i8 0, -128) %from, i8 noundef %x) {
entry:
  br label %head
head:
  %i = phi i8 [ %from, %entry ], [ %next, %head ]
  %y = phi i8 [ %x, %entry ], [ %next, %head ]
  %next = add i8 %i, 1
  %first = icmp sle i8 %next, 0
  %second = icmp ult i8 %y, 0
  %go = and i1 %first, %second
  br i1 %go, label %head, label %done
done:
  ret i8 %i
}

; The second counter is always twice the first, and neither wraps.
; EXPECT range @behind_its_double %ordered 1..1
; Refuted by the last round, in which %double has wrapped to 0.
; FORBID range @behind_until_it_wraps %ordered 1..1
declare void @fail()
define void @behind_its_double() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %double = phi i8 [ 0, %entry ], [ %double.next, %latch ]
  %ordered = icmp ule i8 %i, %double
  br i1 %ordered, label %latch, label %wrong
wrong:
  call void @fail()
  br label %latch
latch:
  %next = add i8 %i, 1
  %double.next = add i8 %double, 2
  %go = icmp ne i8 %next, 100
  br i1 %go, label %head, label %done
done:
  ret void
}

define void @behind_until_it_wraps() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %double = phi i8 [ 0, %entry ], [ %double.next, %latch ]
  %ordered = icmp ule i8 %i, %double
  br i1 %ordered, label %latch, label %wrong
wrong:
  call void @fail()
  br label %latch
latch:
  %next = add i8 %i, 1
  %double.next = add i8 %double, 2
  %go = icmp ne i8 %next, 129
  br i1 %go, label %head, label %done
done:
  ret void
}

; The counter stays below 2^31, so one more fits an unsigned number. It need not fit a signed one:
; refuted by a @stop that exits on call 2^31.
; EXPECT scev-flag @one_ahead %ahead nuw
; FORBID scev-flag @one_ahead %ahead nsw
; EXPECT scev-flag @one_ahead %scaled nsw
declare i1 @stop(i32 noundef, i32 noundef)
define void @one_ahead(i32 %stride) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %ahead = add i32 %i, 1
  %scaled = mul nsw i32 %i, %stride
  %end = call i1 @stop(i32 %i, i32 %scaled)
  %next = add nsw i32 %i, 1
  br i1 %end, label %done, label %head
done:
  ret void
}
