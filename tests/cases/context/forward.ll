; What lets control get past a cycle, or past an arm that goes nowhere.
declare i1 @ask() nounwind willreturn
declare i1 @peek() nounwind willreturn memory(read)
declare void @abort() nounwind

; EXPECT context @quiet_loop %first %last
define void @quiet_loop(i8 %x) {
entry:
  %first = add i8 %x, 1
  br label %head
head:
  %go = call i1 @peek()
  br i1 %go, label %head, label %done, !llvm.loop !0
done:
  %last = add i8 %x, 2
  ret void
}

; FORBID context @noisy_loop %first %last
define void @noisy_loop(i8 %x) {
entry:
  %first = add i8 %x, 1
  br label %head
head:
  %go = call i1 @ask()
  br i1 %go, label %head, label %done, !llvm.loop !0
done:
  %last = add i8 %x, 2
  ret void
}

; EXPECT context @promised %first %last
define void @promised(i8 %x) willreturn {
entry:
  %first = add i8 %x, 1
  br label %head
head:
  %go = call i1 @ask()
  br i1 %go, label %head, label %done
done:
  %last = add i8 %x, 2
  ret void
}

; FORBID context @no_promise %first %last
define void @no_promise(i8 %x) {
entry:
  %first = add i8 %x, 1
  br label %head
head:
  %go = call i1 @peek()
  br i1 %go, label %head, label %done
done:
  %last = add i8 %x, 2
  ret void
}

; EXPECT context @counted %first %last
define void @counted(i8 %x) {
entry:
  %first = add i8 %x, 1
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %next = add i8 %i, 1
  %go = icmp ne i8 %next, %x
  br i1 %go, label %head, label %done
done:
  %last = add i8 %x, 2
  ret void
}

; EXPECT context @undefined_arm %first %last
define void @undefined_arm(i8 %x, i1 %c) {
entry:
  %first = add i8 %x, 1
  br i1 %c, label %bad, label %done
bad:
  unreachable
done:
  %last = add i8 %x, 2
  ret void
}

; FORBID context @aborting_arm %first %last
define void @aborting_arm(i8 %x, i1 %c) {
entry:
  %first = add i8 %x, 1
  br i1 %c, label %bad, label %done
bad:
  call void @abort()
  unreachable
done:
  %last = add i8 %x, 2
  ret void
}

; EXPECT context @promised_tangle %first %last
define void @promised_tangle(i8 %x, i1 %c) willreturn {
entry:
  %first = add i8 %x, 1
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  %go = call i1 @ask()
  br i1 %go, label %left, label %done
done:
  %last = add i8 %x, 2
  ret void
}

; FORBID context @tangle %first %last
define void @tangle(i8 %x, i1 %c) {
entry:
  %first = add i8 %x, 1
  br i1 %c, label %left, label %right
left:
  br label %right
right:
  %go = call i1 @ask()
  br i1 %go, label %left, label %done
done:
  %last = add i8 %x, 2
  ret void
}

; A callee that has returned has run what dominates its `ret`.
; EXPECT context @caller %after @noisy_loop:%last
; FORBID context @caller %before @noisy_loop:%last
; EXPECT context @caller %before @noisy_loop:%first
define void @caller(i8 %x) {
entry:
  %before = add i8 %x, 1
  call void @noisy_loop(i8 %x)
  %after = add i8 %x, 2
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
