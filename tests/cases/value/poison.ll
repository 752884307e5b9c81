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
; EXPECT implies-poison @joined %both %v
; FORBID implies-poison @joined %v %one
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
  ret void
}

; The chains in the two arms are longer than the steps that one select may take by itself.
; EXPECT ub-if-poison @long_arms %v
define void @long_arms(i32 %v, i1 %c) {
  %a0 = add i32 %v, 1
  %a1 = add i32 %a0, 1
  %a2 = add i32 %a1, 1
  %a3 = add i32 %a2, 1
  %a4 = add i32 %a3, 1
  %a5 = add i32 %a4, 1
  %a6 = add i32 %a5, 1
  %a7 = add i32 %a6, 1
  %a8 = add i32 %a7, 1
  %a9 = add i32 %a8, 1
  %a10 = add i32 %a9, 1
  %a11 = add i32 %a10, 1
  %a12 = add i32 %a11, 1
  %a13 = add i32 %a12, 1
  %a14 = add i32 %a13, 1
  %a15 = add i32 %a14, 1
  %a16 = add i32 %a15, 1
  %a17 = add i32 %a16, 1
  %a18 = add i32 %a17, 1
  %a19 = add i32 %a18, 1
  %b = xor i32 %v, 5
  %either = select i1 %c, i32 %a19, i32 %b
  call void @see(i32 %either)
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

; A branch on one lane says nothing of the other: refuted by %pair = <0, 127>.
; EXPECT ub-if-poison @one_lane %sums
; FORBID attr @one_lane return noundef
define <2 x i8> @one_lane(<2 x i8> noundef %pair) {
entry:
  %sums = add nsw <2 x i8> %pair, <i8 1, i8 1>
  %first = extractelement <2 x i8> %sums, i32 0
  %odd = trunc i8 %first to i1
  br i1 %odd, label %done, label %done
done:
  ret <2 x i8> %sums
}

; EXPECT ub-if-poison @fills %length
; EXPECT ub-if-poison @fills %filled
; FORBID ub-if-poison @fills %maybe
; FORBID ub-if-poison @fills %byte
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define void @fills(ptr %maybe, ptr %filled, i8 %byte, i64 %length) {
  call void @llvm.memset.p0.i64(ptr %maybe, i8 %byte, i64 %length, i1 false)
  call void @llvm.memset.p0.i64(ptr %filled, i8 %byte, i64 4, i1 false)
  ret void
}

; The only successor is not reached if the assembly exits.
; EXPECT ub-if-poison @jumps %v
; FORBID ub-if-poison @jumps_from_assembly %v
define void @jumps(i32 %v) {
entry:
  br label %next
next:
  %same = phi i32 [ %v, %entry ]
  call void @see(i32 %same)
  ret void
}

define void @jumps_from_assembly(i32 %v) {
entry:
  callbr void asm sideeffect "syscall", ""() to label %next []
next:
  %same = phi i32 [ %v, %entry ]
  call void @see(i32 %same)
  ret void
}

@byte = global i8 0
@beyond = alias i8, ptr getelementptr inbounds (i8, ptr @byte, i64 100)

; EXPECT attr @of_variable return noundef
; FORBID attr @of_alias return noundef
define i64 @of_variable() {
  %address = ptrtoint ptr @byte to i64
  ret i64 %address
}

define i64 @of_alias() {
  %address = ptrtoint ptr @beyond to i64
  ret i64 %address
}

; EXPECT attr @wraps return noundef
; Refuted by %x = 127.
; FORBID attr @must_not_wrap return noundef
define i8 @wraps(i8 noundef %x) {
  %next = add i8 %x, 1
  ret i8 %next
}

define i8 @must_not_wrap(i8 noundef %x) {
  %next = add nsw i8 %x, 1
  ret i8 %next
}
