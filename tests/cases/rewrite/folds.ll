; Comparisons, selects and overflow checks that the facts take out, and twins that must stay.
declare { i16, i1 } @llvm.uadd.with.overflow.i16(i16, i16)
declare { i16, i1 } @llvm.smul.with.overflow.i16(i16, i16)

; EXPECT rewrite @decided %always
; EXPECT rewrite @decided %never
; EXPECT rewrite @decided %again
; FORBID rewrite @decided %open
; FORBID rewrite @decided %other.order
define void @decided(i8 %x, i8 %y) {
entry:
  %low = and i8 %x, 15
  %always = icmp ult i8 %low, 16
  %never = icmp sgt i8 %low, 15
  %open = icmp ult i8 %low, 15
  %less = icmp ult i8 %x, %y
  br i1 %less, label %yes, label %no
yes:
  %again = icmp ne i8 %y, %x
  %other.order = icmp slt i8 %x, %y
  ret void
no:
  ret void
}

; EXPECT drops @checked_late icmp
define i1 @checked_late(ptr %p) {
  store i8 0, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
}

; EXPECT keeps @null_is_memory icmp
define i1 @null_is_memory(ptr %p) null_pointer_is_valid {
  store i8 0, ptr %p
  %null = icmp eq ptr %p, null
  ret i1 %null
}

; EXPECT drops @defined_arm select
; EXPECT rewrite @defined_arm %either
define i1 @defined_arm(i1 %c, i8 noundef %x) {
  %odd = trunc i8 %x to i1
  %either = select i1 %c, i1 true, i1 %odd
  ret i1 %either
}

; EXPECT drops @tested_arm select
; EXPECT rewrite @tested_arm %both
define i1 @tested_arm(i1 %c, ptr %p) {
  %first = load i8, ptr %p
  %null = icmp eq ptr %p, inttoptr (i64 8 to ptr)
  %both = select i1 %c, i1 %null, i1 false
  ret i1 %both
}

; EXPECT keeps @unknown_arm select
define i1 @unknown_arm(i1 %c, i1 %x) {
  %either = select i1 %c, i1 true, i1 %x
  ret i1 %either
}

; EXPECT drops @small_sum call:@llvm.uadd.with.overflow.i16
; EXPECT rewrite @small_sum %both
define i16 @small_sum(i16 range(i16 0, 32768) %x, i16 range(i16 0, 32769) %y) {
  %both = call { i16, i1 } @llvm.uadd.with.overflow.i16(i16 %x, i16 %y)
  %sum = extractvalue { i16, i1 } %both, 0
  %carry = extractvalue { i16, i1 } %both, 1
  %held = select i1 %carry, i16 -1, i16 %sum
  ret i16 %held
}

; EXPECT keeps @large_sum call:@llvm.uadd.with.overflow.i16
define i16 @large_sum(i16 range(i16 0, 32769) %x, i16 range(i16 0, 32769) %y) {
  %both = call { i16, i1 } @llvm.uadd.with.overflow.i16(i16 %x, i16 %y)
  %sum = extractvalue { i16, i1 } %both, 0
  %carry = extractvalue { i16, i1 } %both, 1
  %held = select i1 %carry, i16 -1, i16 %sum
  ret i16 %held
}

; EXPECT drops @is_empty call:@llvm.smul.with.overflow.i16
; EXPECT drops @is_empty xor
; EXPECT drops @is_empty mul
; EXPECT rewrite @is_empty %empty
; EXPECT rewrite @is_empty %both
define i1 @is_empty(i16 %x, i16 %y) {
  %both = call { i16, i1 } @llvm.smul.with.overflow.i16(i16 %x, i16 %y)
  %product = extractvalue { i16, i1 } %both, 0
  %spilled = extractvalue { i16, i1 } %both, 1
  %fits = xor i1 %spilled, true
  %zero = icmp eq i16 %product, 0
  %empty = and i1 %zero, %fits
  ret i1 %empty
}

; The overflow bit has another reader.
; EXPECT keeps @still_read call:@llvm.smul.with.overflow.i16
define i1 @still_read(i16 %x, i16 %y, ptr %out) {
  %both = call { i16, i1 } @llvm.smul.with.overflow.i16(i16 %x, i16 %y)
  %product = extractvalue { i16, i1 } %both, 0
  %spilled = extractvalue { i16, i1 } %both, 1
  store i1 %spilled, ptr %out
  %some = icmp ne i16 %product, 0
  %answer = or i1 %spilled, %some
  ret i1 %answer
}

; The sum is computed before the test that bounds it.
; EXPECT rewrite @tested_later %small
; FORBID rewrite @tested_later %smaller
define void @tested_later(i8 %x) {
entry:
  %sum = add i8 %x, 5
  %fits = icmp ult i8 %x, 10
  br i1 %fits, label %yes, label %no
yes:
  %small = icmp ult i8 %sum, 15
  %smaller = icmp ult i8 %sum, 14
  ret void
no:
  ret void
}

; A bounds check in a loop that counts up to the bound and stops on equality.
; EXPECT rewrite @bounds_check %inside
; FORBID rewrite @bounds_check %next.inside
define void @bounds_check(i32 noundef %n, ptr %out) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %done = icmp eq i32 %i, %n
  br i1 %done, label %exit, label %body
body:
  %inside = icmp ult i32 %i, %n
  %next = add i32 %i, 1
  %next.inside = icmp ult i32 %next, %n
  %both = xor i1 %inside, %next.inside
  store i1 %both, ptr %out
  br label %test
exit:
  ret void
}

; EXPECT drops @unread call:@llvm.uadd.with.overflow.i16
; EXPECT keeps @unread add
define i16 @unread(i16 %x, i16 %y) {
  %both = call { i16, i1 } @llvm.uadd.with.overflow.i16(i16 %x, i16 %y)
  %sum = extractvalue { i16, i1 } %both, 0
  ret i16 %sum
}

; Where %both is true, %y has been compared; where it is false, %y may be poison unnoticed.
; EXPECT rewrite @relied_on %either
; FORBID rewrite @relied_on %all
define void @relied_on(i1 %c, i8 %y) {
  %small = icmp ult i8 %y, 9
  %large = icmp ugt i8 %y, 99
  %both = select i1 %c, i1 %small, i1 false
  %either = select i1 %both, i1 true, i1 %large
  %all = select i1 %both, i1 %large, i1 false
  ret void
}

; The test that takes the backedge is decided like any other.
; EXPECT rewrite @latch_repeats_test %again
define void @latch_repeats_test(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %next = add nuw i32 %i, 1
  %again = icmp ule i32 %next, %n
  br i1 %again, label %head, label %done
done:
  ret void
}

; FORBID rewrite @latch_tests_more %again
define void @latch_tests_more(i32 noundef %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i32 %i, %n
  br i1 %more, label %latch, label %done
latch:
  %next = add nuw i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %head, label %done
done:
  ret void
}
