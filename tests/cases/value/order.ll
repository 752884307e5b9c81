; Relations between two values, seen through the flags that they allow.
declare i1 @more() nounwind willreturn

; EXPECT flag @mirror %from.end nuw
; EXPECT flag @mirror %from.end nsw
; Refuted by %i = 4, %n = 5.
; FORBID flag @mirror %too.far nuw
define void @mirror(i32 range(i32 0, 1000) %i, i32 %n) {
entry:
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %yes, label %no
yes:
  %last = sub nsw i32 %n, 1
  %from.end = sub i32 %last, %i
  %before = sub nsw i32 %n, 2
  %too.far = sub i32 %before, %i
  ret void
no:
  ret void
}

; EXPECT flag @chain %span nuw
; The second test is signed: %a = 1, %b = -1, %c = 0.
; FORBID flag @mixed_chain %span nuw
define void @chain(i32 %a, i32 %b, i32 %c) {
entry:
  %first = icmp ule i32 %a, %b
  %second = icmp ule i32 %b, %c
  %both = and i1 %first, %second
  br i1 %both, label %yes, label %no
yes:
  %span = sub i32 %c, %a
  ret void
no:
  ret void
}

define void @mixed_chain(i32 %a, i32 %b, i32 %c) {
entry:
  %first = icmp ule i32 %a, %b
  %second = icmp sle i32 %b, %c
  %both = and i1 %first, %second
  br i1 %both, label %yes, label %no
yes:
  %span = sub i32 %c, %a
  ret void
no:
  ret void
}

; Each use of an undef %y may differ.
; EXPECT flag @part %rest nuw
; FORBID flag @part %risky nuw
define void @part(i32 noundef %x, i32 %y, i32 %mask) {
  %low = and i32 %x, %mask
  %rest = sub i32 %x, %low
  %other = and i32 %y, %mask
  %risky = sub i32 %y, %other
  ret void
}

; EXPECT flag @smaller %left nuw
; FORBID flag @smaller %wrong nuw
define void @smaller(i32 noundef %size, i32 %room) {
entry:
  %fits = icmp ult i32 %size, %room
  br i1 %fits, label %join, label %cut
cut:
  br label %join
join:
  %taken = phi i32 [ %size, %entry ], [ %room, %cut ]
  %left = sub i32 %size, %taken
  %wrong = sub i32 %taken, %size
  ret void
}

; EXPECT flag @shrinking %gone nuw
; FORBID flag @shrinking %maybe nuw
define void @shrinking(i32 noundef %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %y = phi i32 [ %start, %entry ], [ %y.next, %loop ]
  %gone = sub i32 %start, %x
  %maybe = sub i32 %start, %y
  %x.next = udiv i32 %x, 3
  %y.next = sdiv i32 %y, 3
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

; EXPECT flag @room %total nuw
; Without the first test, %cap = 0 and %used = 1 leave room for anything.
; FORBID flag @false_room %total nuw
define void @room(i32 %length, i32 %used, i32 %cap) {
entry:
  %sane = icmp ule i32 %used, %cap
  %left = sub i32 %cap, %used
  %fits = icmp ule i32 %length, %left
  %both = and i1 %sane, %fits
  br i1 %both, label %yes, label %no
yes:
  %total = add i32 %used, %length
  ret void
no:
  ret void
}

define void @false_room(i32 %length, i32 %used, i32 %cap) {
entry:
  %left = sub i32 %cap, %used
  %fits = icmp ule i32 %length, %left
  br i1 %fits, label %yes, label %no
yes:
  %total = add i32 %used, %length
  ret void
no:
  ret void
}

; EXPECT flag @checked %again nsw
; FORBID flag @checked %again nuw
; FORBID flag @checked %anyway nsw
declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32)
define void @checked(i32 %a, i32 %b) {
entry:
  %both = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %a, i32 %b)
  %spilled = extractvalue { i32, i1 } %both, 1
  br i1 %spilled, label %no, label %yes
yes:
  %again = mul i32 %b, %a
  ret void
no:
  %anyway = mul i32 %a, %b
  ret void
}
