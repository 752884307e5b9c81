; Conditions made of several tests, and loops with several ways out.
declare void @work()
declare i32 @setjmp(ptr) returns_twice
declare i32 @personality(...)
declare void @quiet() nounwind
@text = constant [6 x i8] c"hello\00"
@buffer = global [6 x i8] c"hello\00"

; EXPECT loop @both %head exact
; EXPECT loop @both %head max<=10
define void @both(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %a = icmp ult i8 %i, %n
  %b = icmp ult i8 %i, 10
  %go = select i1 %a, i1 %b, i1 false
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; Refuted by %n = 20.
; FORBID loop @either %head max<20
define void @either(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %a = icmp ult i8 %i, %n
  %b = icmp ult i8 %i, 10
  %go = or i1 %a, %b
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @flag_and_counter %head exact
; Refuted by %on = false.
; FORBID loop @flag_and_counter %head exact=10
define void @flag_and_counter(i1 %on) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %b = icmp ult i8 %i, 10
  %go = and i1 %on, %b
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; Refuted by %n = 0.
; FORBID loop @flag_alone %head bounded
define void @flag_alone(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i8 %n, 10
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @expected %head exact=7
define void @expected() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %a = icmp uge i8 %i, 7
  %b = zext i1 %a to i64
  %c = call i64 @llvm.expect.i64(i64 %b, i64 0)
  %go = icmp eq i64 %c, 0
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @until_overflow %head exact
define void @until_overflow(i8 %from) {
entry:
  br label %head
head:
  %i = phi i8 [ %from, %entry ], [ %next, %body ]
  %pair = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %i, i8 1)
  %over = extractvalue { i8, i1 } %pair, 1
  %go = xor i1 %over, true
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @tripling %head exact=7
define void @tripling() {
entry:
  br label %head
head:
  %i = phi i32 [ 1, %entry ], [ %next, %body ]
  %go = icmp ult i32 %i, 1000
  br i1 %go, label %body, label %done
body:
  %next = mul i32 %i, 3
  br label %head
done:
  ret void
}

; EXPECT loop @constant_text %head exact=5
define void @constant_text() {
entry:
  br label %head
head:
  %i = phi ptr [ @text, %entry ], [ %next, %body ]
  %c = load i8, ptr %i
  %go = icmp ne i8 %c, 0
  br i1 %go, label %body, label %done
body:
  %next = getelementptr i8, ptr %i, i64 1
  br label %head
done:
  ret void
}

; FORBID loop @changeable_text %head exact=5
define void @changeable_text() {
entry:
  br label %head
head:
  %i = phi ptr [ @buffer, %entry ], [ %next, %body ]
  %c = load i8, ptr %i
  %go = icmp ne i8 %c, 0
  br i1 %go, label %body, label %done
body:
  %next = getelementptr i8, ptr %i, i64 1
  br label %head
done:
  ret void
}

; EXPECT loop @limit_in_memory %head exact
define void @limit_in_memory(ptr %p, ptr noalias %out) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %n = load i8, ptr %p
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  store i8 %i, ptr %out
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; FORBID loop @limit_may_be_written %head exact
define void @limit_may_be_written(ptr %p, ptr %out) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %n = load i8, ptr %p
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  store i8 %i, ptr %out
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @limit_not_hoisted %head exact
define void @limit_not_hoisted(i8 %a, i8 %b) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %n = xor i8 %a, %b
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; Refuted by %a = poison.
; FORBID loop @limit_frozen_anew %head exact
define void @limit_frozen_anew(i8 %a) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %n = freeze i8 %a
  %go = icmp ult i8 %i, %n
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; FORBID loop @jumped_into %head exact=10
define void @jumped_into(ptr %env) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %go = icmp ult i8 %i, 10
  br i1 %go, label %body, label %done
body:
  %r = call i32 @setjmp(ptr %env)
  call void @work()
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @step_by_own_test %head exact=9000
define void @step_by_own_test() {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %head ]
  %go = icmp slt i32 %i, 9000
  %s = zext i1 %go to i32
  %next = add i32 %i, %s
  br i1 %go, label %head, label %done
done:
  ret void
}

; `i < n && i < 10` as clang writes it.
; EXPECT loop @short_circuit %head exact
; EXPECT loop @short_circuit %head max<=10
define void @short_circuit(i8 %n) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %join ]
  %a = icmp ult i8 %i, %n
  br i1 %a, label %second, label %join
second:
  %b = icmp ult i8 %i, 10
  br label %join
join:
  %go = phi i1 [ false, %head ], [ %b, %second ]
  %next = add i8 %i, 1
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @by_switch %head exact=4
define void @by_switch() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %head ]
  %next = add i8 %i, 2
  switch i8 %i, label %head [ i8 20, label %done  i8 8, label %done ]
done:
  ret void
}

; The first exit keeps the counter of the second from wrapping.
; EXPECT loop @bound_helps %head exact
define void @bound_helps(i8 %n) personality ptr @personality {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %k = phi i8 [ 0, %entry ], [ %k.next, %latch ]
  %few = icmp ult i8 %k, 10
  br i1 %few, label %second, label %done
second:
  %go = icmp ult i8 %i, %n
  br i1 %go, label %call, label %done
call:
  invoke void @quiet() to label %latch unwind label %pad
latch:
  %next = add i8 %i, 4
  %k.next = add i8 %k, 1
  br label %head
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret void
done:
  ret void
}

; EXPECT loop @may_unwind %head max<=10
; FORBID loop @may_unwind %head exact
; FORBID loop @unwinds_only %again bounded
define void @may_unwind() personality ptr @personality {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %call ]
  %next = add i8 %i, 1
  %go = icmp ult i8 %i, 10
  br i1 %go, label %call, label %done
call:
  invoke void @work() to label %head unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret void
done:
  ret void
}

define void @unwinds_only() personality ptr @personality {
entry:
  br label %again
again:
  invoke void @work() to label %again unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret void
}

; Refuted by %check = false.
; FORBID loop @skipped %head bounded
define void @skipped(i1 %check) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  br i1 %check, label %test, label %latch
test:
  %go = icmp ult i8 %i, 10
  br i1 %go, label %latch, label %done
latch:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; The second loop starts where the first one ends.
; EXPECT loop @in_sequence %second exact=9
define void @in_sequence() {
entry:
  br label %first
first:
  %i = phi i32 [ 0, %entry ], [ %i.next, %first ]
  %i.next = add i32 %i, 5
  %more = icmp ult i32 %i.next, 1000
  br i1 %more, label %first, label %second
second:
  %j = phi i32 [ %i.next, %first ], [ %j.next, %second ]
  %j.next = add i32 %j, 2
  %go = icmp ne i32 %j.next, 1020
  br i1 %go, label %second, label %done
done:
  ret void
}

; The count may be 2^128, which we cannot write.
; FORBID loop @too_wide %head max<1000
define void @too_wide(i128 %from, i128 %n) {
entry:
  br label %head
head:
  %i = phi i128 [ %from, %entry ], [ %next, %body ]
  %go = icmp ule i128 %i, %n
  br i1 %go, label %body, label %done
body:
  call void @work()
  %next = add nuw i128 %i, 1
  br label %head
done:
  ret void
}

; EXPECT loop @same_test_twice %head exact=10
define void @same_test_twice() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %c0 = icmp ult i8 %i, 10
  %go = and i1 %c0, %c0
  br i1 %go, label %body, label %done
body:
  %next = add i8 %i, 1
  br label %head
done:
  ret void
}

; The first test never fails, since the counter is always even.
; EXPECT loop @idle_test %head exact=5
define void @idle_test() {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %odd = icmp eq i8 %i, 7
  br i1 %odd, label %done, label %latch
latch:
  %next = add i8 %i, 2
  %go = icmp ult i8 %i, 10
  br i1 %go, label %head, label %done
done:
  ret void
}

; `i < (p ? *p : 0)`: the phi takes the same way in every round.
; EXPECT loop @chosen_limit %head exact
; FORBID loop @limit_chosen_anew %head exact
define void @chosen_limit(ptr %p) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %join ]
  %some = icmp ne ptr %p, null
  br i1 %some, label %read, label %join
read:
  %length = load i8, ptr %p
  br label %join
join:
  %n = phi i8 [ %length, %read ], [ 0, %head ]
  %next = add i8 %i, 1
  %go = icmp ult i8 %i, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

define void @limit_chosen_anew(i8 %length) {
entry:
  br label %head
head:
  %i = phi i8 [ 0, %entry ], [ %next, %join ]
  %some = call i1 @toss()
  br i1 %some, label %read, label %join
read:
  br label %join
join:
  %n = phi i8 [ %length, %read ], [ 0, %head ]
  %next = add i8 %i, 1
  %go = icmp ult i8 %i, %n
  br i1 %go, label %head, label %done
done:
  ret void
}
declare i1 @toss()

; On a backedge the latch's test has passed, so %i moves by one, and ends at 4. %j moves by %step,
; but %step is 0 once the loop has ended, and so does not tell where %j ends.
; EXPECT range @step_from_latch_test %last_i 1..5
; FORBID range @step_from_latch_test %last_j 1..1
define void @step_from_latch_test(i8 noundef %n) {
entry:
  br label %head
head:
  %k = phi i8 [ 0, %entry ], [ %next_k, %head ]
  %i = phi i8 [ 0, %entry ], [ %next_i, %head ]
  %j = phi i8 [ 0, %entry ], [ %next_j, %head ]
  %next_k = add i8 %k, 1
  %go = icmp ult i8 %next_k, 5
  %one = zext i1 %go to i8
  %step = shl i8 %one, %n
  %next_i = add i8 %i, %one
  %next_j = add i8 %j, %step
  br i1 %go, label %head, label %done
done:
  %is_zero = icmp eq i8 %step, 0
  call void @llvm.assume(i1 %is_zero)
  %last_i = add i8 %i, 1
  %last_j = add i8 %j, 1
  ret void
}
