; What branches, switches, selects and assumptions say of a value.
declare void @llvm.assume(i1)
declare void @other()

; EXPECT range @branch %inside 3..9
; FORBID range @branch %inside 4..9
; FORBID range @branch %outside 10..255
; FORBID range @branch %after 3..9
define void @branch(i8 %x) {
entry:
  %above = icmp ugt i8 %x, 2
  %below = icmp ult i8 %x, 10
  %both = select i1 %above, i1 %below, i1 false
  br i1 %both, label %yes, label %no
yes:
  %inside = or i8 %x, 0
  br label %join
no:
  %outside = or i8 %x, 0
  br label %join
join:
  %after = or i8 %x, 0
  ret void
}

; The phi is how clang writes `while (x > 2 && x < 10)`.
; EXPECT range @short_circuit %inside 3..9
; FORBID range @short_circuit %outside 0..2
define void @short_circuit(i8 %x) {
entry:
  %above = icmp ugt i8 %x, 2
  br i1 %above, label %second, label %end
second:
  %below = icmp ult i8 %x, 10
  br label %end
end:
  %both = phi i1 [ false, %entry ], [ %below, %second ]
  br i1 %both, label %yes, label %no
yes:
  %inside = or i8 %x, 0
  ret void
no:
  %outside = or i8 %x, 0
  ret void
}

; EXPECT range @digit %value 0..9
; EXPECT flag @digit %early nuw
; FORBID range @digit %value 0..8
define i32 @digit(i8 %c) {
entry:
  %wide = sext i8 %c to i32
  %shifted = add i32 %wide, -48
  %next = add i8 %c, 1
  %is = icmp ult i32 %shifted, 10
  br i1 %is, label %yes, label %no
yes:
  %again = zext i8 %c to i32
  %value = sub i32 %again, 48
  %early = add i8 %next, 197
  ret i32 %value
no:
  ret i32 -1
}

; EXPECT range @cases %few 4..6
; EXPECT range @cases %rest 1..255
; The case 1 leads to the default block too.
; FORBID range @cases %rest 2..255
define void @cases(i8 %x) {
entry:
  switch i8 %x, label %default [ i8 0, label %zero
                                 i8 1, label %default
                                 i8 4, label %some
                                 i8 6, label %some ]
zero:
  ret void
some:
  %few = or i8 %x, 0
  ret void
default:
  %rest = or i8 %x, 0
  ret void
}

; The call may never return, so the assumption says nothing of what comes before it.
; EXPECT range @assumed %after 0..99
; FORBID range @assumed %before 0..99
define void @assumed(i8 %x) {
  %before = or i8 %x, 0
  call void @other()
  %small = icmp ult i8 %x, 100
  call void @llvm.assume(i1 %small)
  %after = or i8 %x, 0
  ret void
}

; An undef value may pass the test as 0 and be chosen as 255.
; EXPECT range @clamp %defined 0..9
; EXPECT flag @clamp %safe nuw
; FORBID flag @clamp %unsafe nuw
define void @clamp(i8 noundef %x, i8 %y) {
  %x.small = icmp ult i8 %x, 9
  %defined = select i1 %x.small, i8 %x, i8 9
  %safe = add i8 %defined, 1
  %y.small = icmp ult i8 %y, 9
  %risky = select i1 %y.small, i8 %y, i8 9
  %unsafe = add i8 %risky, 1
  ret void
}
