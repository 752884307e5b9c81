; Pairs of functions that differ in just what one rule needs.
declare void @safe() nounwind willreturn
declare void @may_throw() willreturn
declare i32 @personality(...)

; EXPECT loop @cannot_throw %head exact=9
; FORBID loop @can_throw %head exact=9
define void @cannot_throw() personality ptr @personality {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  invoke void @safe() to label %latch unwind label %caught
latch:
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, 10
  br i1 %go, label %head, label %done
caught:
  %exception = landingpad ptr catch ptr null
  br label %done
done:
  ret void
}

define void @can_throw() personality ptr @personality {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  invoke void @may_throw() to label %latch unwind label %caught
latch:
  %next = add i8 %i, 1
  %go = icmp ult i8 %next, 10
  br i1 %go, label %head, label %done
caught:
  %exception = landingpad ptr catch ptr null
  br label %done
done:
  ret void
}

; An even counter is never 5.
; EXPECT loop @never_meets %head exact=9
; FORBID loop @meets %head exact=9
define void @never_meets() {
entry:
  br label %head
head:
  %i = phi i128 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i128 %i, 5
  br i1 %hit, label %done, label %latch
latch:
  %next = add i128 %i, 2
  %go = icmp ult i128 %next, 20
  br i1 %go, label %head, label %done
done:
  ret void
}

define void @meets() {
entry:
  br label %head
head:
  %i = phi i128 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp eq i128 %i, 6
  br i1 %hit, label %done, label %latch
latch:
  %next = add i128 %i, 2
  %go = icmp ult i128 %next, 20
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT attr @shifts_out function willreturn
; Refuted by %start = -1.
; FORBID attr @shifts_sign_in function willreturn
define void @shifts_out(i32 %start) {
entry:
  br label %head
head:
  %x = phi i32 [ %start, %entry ], [ %next, %head ]
  %next = lshr i32 %x, 1
  %go = icmp ne i32 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

define void @shifts_sign_in(i32 %start) {
entry:
  br label %head
head:
  %x = phi i32 [ %start, %entry ], [ %next, %head ]
  %next = ashr i32 %x, 1
  %go = icmp ne i32 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT ipdom @two_returns %entry exit
; FORBID ipdom @one_return %entry exit
define void @two_returns(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  ret void
right:
  ret void
}

define void @one_return(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  ret void
right:
  unreachable
}
