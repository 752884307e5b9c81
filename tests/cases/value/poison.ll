; Poison that must reach undefined behaviour, and poison that implies other poison.
declare void @see(i32 noundef) nounwind willreturn
declare void @may_stop()

; EXPECT ub-if-poison @both_arms %v
; FORBID ub-if-poison @both_arms %one
; FORBID ub-if-poison @both_arms %late
define void @both_arms(i32 %v, i32 %one, i32 %late, i1 %c) {
entry:
  %shifted = add i32 %v, %one
  br i1 %c, label %left, label %right
left:
  call void @see(i32 %shifted)
  call void @see(i32 %late)
  ret void
right:
  %quotient = udiv i32 100, %v
  call void @may_stop()
  call void @see(i32 %late)
  ret void
}

; The next round tests the value; but there need be no next round for %skipped.
; EXPECT ub-if-poison @next_round %next
; FORBID ub-if-poison @last_round %skipped
define void @next_round(i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %go = icmp ne i32 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add nsw i32 %i, 3
  br label %test
done:
  ret void
}

define void @last_round(i32 %n) {
entry:
  br label %body
body:
  %i = phi i32 [ 0, %entry ], [ %skipped, %body ]
  %skipped = add nsw i32 %i, 1
  %go = icmp ne i32 %i, %n
  br i1 %go, label %body, label %done
done:
  ret void
}

; EXPECT implies-poison @joined %v %both
; FORBID implies-poison @joined %v %one
; EXPECT implies-poison @joined %both %v
; EXPECT ub-if-poison @joined %v
define void @joined(i32 %v, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add i32 %v, 1
  br label %join
right:
  %b = xor i32 %v, 5
  br label %join
join:
  %both = phi i32 [ %a, %left ], [ %b, %right ]
  %one = phi i32 [ %a, %left ], [ 0, %right ]
  call void @see(i32 %both)
  ret void
}

; EXPECT implies-poison @harmless_flag %safe %x
; FORBID implies-poison @harmless_flag %unsafe %x
define void @harmless_flag(i8 %x) {
  %wide = zext i8 %x to i16
  %safe = mul nuw i16 %wide, 257
  %unsafe = mul nuw i16 %wide, 258
  ret void
}

; One lane of %pair may be poison while the other is not.
; FORBID implies-poison @lanes %first %second
; EXPECT implies-poison @lanes %pair %second
define void @lanes(<2 x i8> %pair) {
  %first = extractelement <2 x i8> %pair, i32 0
  %second = extractelement <2 x i8> %pair, i32 1
  ret void
}
