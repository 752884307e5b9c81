; Parts of the IR that the interpreter does not model. Each comment gives the run that refutes.
target triple = "x86_64-unknown-linux-gnu"

; @address_of may return the address as a number.
; FORBID attr @number %p captures(none)
; EXPECT attr @number %p readnone
declare i64 @address_of(ptr captures(ret: address)) memory(none) nounwind willreturn
define i64 @number(ptr %p) {
  %r = call i64 @address_of(ptr %p)
  ret i64 %r
}

; thunk(0, p) writes through p.
; FORBID attr @thunk function memory(none)
; EXPECT attr @thunk function memory(argmem: readwrite)
declare void @fills(i32, ...) memory(argmem: readwrite)
define void @thunk(i32 %x, ...) {
  musttail call void (i32, ...) @fills(i32 %x, ...)
  ret void
}

; Another thread may set the flag late, or never.
; FORBID attr @polls function memory(argmem: read)
; FORBID attr @waits function willreturn
; FORBID attr @waits function nosync
define i1 @acquires(ptr %flag) {
  %v = load atomic i8, ptr %flag acquire, align 1
  %set = icmp ne i8 %v, 0
  ret i1 %set
}
define i1 @polls(ptr %flag) {
  %set = call i1 @acquires(ptr %flag)
  ret i1 %set
}
define void @waits(ptr %flag) mustprogress {
entry:
  br label %loop
loop:
  %set = call i1 @polls(ptr %flag)
  br i1 %set, label %done, label %loop
done:
  ret void
}

; The first call releases the slot.
; FORBID attr @after_release %p dereferenceable(4)
declare void @takes(ptr inalloca(i32))
define internal void @after_release(ptr %p) {
  ret void
}
define void @in_place() {
  %slot = alloca inalloca i32
  call void @takes(ptr inalloca(i32) %slot)
  call void @after_release(ptr %slot)
  ret void
}

; To call through a pointer is to read the code behind it.
; FORBID attr @calls_through %f readnone
; EXPECT attr @calls_through %f readonly
define void @calls_through(ptr %f) {
  call void %f()
  ret void
}

; The entry lies in the buffer of the stream.
; FORBID attr @next_entry %d captures(none)
declare ptr @readdir(ptr)
define ptr @next_entry(ptr %d) {
  %r = call ptr @readdir(ptr %d)
  ret ptr %r
}

; POSIX has `realpath(NULL, ...)` fail with EINVAL.
; FORBID attr @resolve %path nonnull
declare ptr @realpath(ptr, ptr)
define ptr @resolve(ptr %path) {
  %r = call ptr @realpath(ptr %path, ptr null)
  ret ptr %r
}

; The result for 0.5 depends on the rounding mode.
; FORBID attr @rounded function memory(none)
declare double @rint(double)
define double @rounded(double %x) strictfp {
  %r = call double @rint(double %x) strictfp
  ret double %r
}

; @faults divides by zero in assembly, and `__except` catches that.
; FORBID attr @try return range(i32 0, 1)
declare i32 @__C_specific_handler(...)
declare void @faults() nounwind
define i32 @try() personality ptr @__C_specific_handler {
  invoke void @faults() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %except] unwind to caller
except:
  %pad = catchpad within %switch [ptr null]
  catchret from %pad to label %failed
failed:
  ret i32 1
done:
  ret i32 0
}

; With %c false, the runtime computes the result.
; FORBID attr @guarded return range(i32 0, 1)
declare void @llvm.experimental.guard(i1, ...)
define i32 @guarded(i1 %c) {
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  ret i32 0
}

; A null %p is fine in all of these, but `dereferenceable` rules it out where null is not valid.
; FORBID attr @is_null %p dereferenceable(4)
; FORBID attr @calls_kernel %p nonnull
; FORBID attr @calls_kernel %p dereferenceable(4)
; FORBID attr @from_kernel return dereferenceable(4)
; FORBID attr @stated_by_kernel return dereferenceable(4)
; EXPECT attr @kernel %p dereferenceable(4)
define internal i1 @is_null(ptr %p) {
  %c = icmp eq ptr %p, null
  ret i1 %c
}
define ptr @kernel(ptr %p) null_pointer_is_valid {
  %v = load i32, ptr %p
  %c = call i1 @is_null(ptr %p)
  ret ptr %p
}
define void @calls_kernel(ptr %p) {
  %r = call ptr @kernel(ptr %p)
  ret void
}
define ptr @from_kernel(ptr %slot) {
  %p = load ptr, ptr %slot
  %r = call ptr @kernel(ptr %p)
  ret ptr %r
}
declare dereferenceable(4) ptr @vectors() null_pointer_is_valid
define ptr @stated_by_kernel() {
  %r = call ptr @vectors()
  ret ptr %r
}

; Each range turns 7 into poison, though we cannot compute with it.
; FORBID attr @wide_result return noundef
; FORBID attr @wide_parameter %a noundef
; FORBID attr @wide_call return noundef
; FORBID attr @wide_load return noundef
; FORBID attr @vector_load return noundef
; FORBID attr @empty_range return noundef
define range(i256 0, 2) i256 @wide_result(i256 noundef %a) {
  ret i256 %a
}
define internal void @wide_parameter(i256 range(i256 0, 2) %a) {
  ret void
}
declare i256 @llvm.ctpop.i256(i256)
define i256 @wide_call(i256 noundef %a) {
  call void @wide_parameter(i256 7)
  %r = call range(i256 0, 2) i256 @llvm.ctpop.i256(i256 %a)
  ret i256 %r
}
define i256 @wide_load() {
  %slot = alloca i256
  store i256 7, ptr %slot
  %v = load i256, ptr %slot, !range !0
  ret i256 %v
}
define <2 x i32> @vector_load() {
  %slot = alloca <2 x i32>
  store <2 x i32> splat (i32 7), ptr %slot
  %v = load <2 x i32>, ptr %slot, !range !1
  ret <2 x i32> %v
}
define range(i32 0, 0) i32 @empty_range() {
  ret i32 7
}

; @jumps comes back to `setjmp` with 100 in %left.
; FORBID loop @again %loop max<=10
declare i32 @setjmp(ptr) returns_twice nounwind
declare void @jumps()
define void @again(ptr %buffer) {
entry:
  %left = alloca i32
  store i32 3, ptr %left
  %r = call i32 @setjmp(ptr %buffer)
  br label %loop
loop:
  %n = load i32, ptr %left
  %less = sub i32 %n, 1
  store i32 %less, ptr %left
  %more = icmp ugt i32 %n, 1
  br i1 %more, label %loop, label %done
done:
  store i32 100, ptr %left
  call void @jumps()
  ret void
}

; @jumps may go back to the `setjmp` of an earlier round, as often as it likes.
; FORBID loop @earlier_round %loop bounded
define void @earlier_round(ptr %buffer) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %r = call i32 @setjmp(ptr %buffer)
  call void @jumps()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 30
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Whoever resumes the coroutine may have raised the limit.
; FORBID loop @suspends %loop exact
declare i8 @llvm.coro.suspend(token, i1)
define void @suspends(ptr noalias readonly %limit) presplitcoroutine {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %n = load i32, ptr %limit
  %r = call i8 @llvm.coro.suspend(token none, i1 false)
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The claim drops the last reference to the object.
; FORBID attr @claims function nofree
declare ptr @objc_unsafeClaimAutoreleasedReturnValue(ptr)
declare ptr @object() nofree
define void @claims() {
  %r = call ptr @object() [ "clang.arc.attachedcall"(ptr @objc_unsafeClaimAutoreleasedReturnValue) ]
  ret void
}

; Two calls give two numbers, because the first block is still there.
; EXPECT keeps @unique call:@malloc
; EXPECT drops @not_unique call:@malloc
declare ptr @malloc(i64)
declare void @free(ptr)
define i64 @unique() {
  %p = call ptr @malloc(i64 1)
  %r = call i64 @address_of(ptr %p)
  ret i64 %r
}
define i64 @not_unique() {
  %p = call ptr @malloc(i64 1)
  %r = call i64 @address_of(ptr %p)
  call void @free(ptr %p)
  ret i64 %r
}

; Only the ordering on failure synchronises.
; FORBID attr @exchange function nosync
define void @exchange(ptr %p) {
  %r = cmpxchg ptr %p, i32 0, i32 1 monotonic acquire
  ret void
}

; The loader or the linker may put other bytes in these tables.
; FORBID attr @from_loader return range(i8 1, 3)
; FORBID attr @from_linker return range(i8 1, 3)
@loaded = externally_initialized constant [2 x i8] c"\01\02"
@appended = appending constant [2 x i8] c"\01\02"
define i8 @from_loader(i64 %i) {
  %a = getelementptr i8, ptr @loaded, i64 %i
  %v = load i8, ptr %a
  ret i8 %v
}
define i8 @from_linker(i64 %i) {
  %a = getelementptr i8, ptr @appended, i64 %i
  %v = load i8, ptr %a
  ret i8 %v
}

; Each of these has a caller that passes 2, in view or through a hidden use of its address.
; FORBID attr @aliased %x range(i32 1, 2)
; FORBID attr @mistyped %x range(i32 1, 2)
; FORBID attr @in_prefix %x range(i32 1, 2)
; FORBID attr @in_aggregate %x range(i32 1, 2)
; FORBID attr @signed %x range(i32 1, 2)
; EXPECT attr @only_called %x range(i32 1, 2)
@alias = alias void (i32), ptr @aliased
define internal void @aliased(i32 %x) { ret void }
define internal void @mistyped(i32 %x) { ret void }
define internal void @in_prefix(i32 %x) { ret void }
define internal void @in_aggregate(i32 %x) { ret void }
define internal void @signed(i32 %x) { ret void }
define internal void @only_called(i32 %x) { ret void }
define void @calls_all(ptr %out, ptr %other) prefix ptr @in_prefix {
  call void @aliased(i32 1)
  call void @mistyped(i32 1)
  call void @in_prefix(i32 1)
  call void @in_aggregate(i32 1)
  call void @signed(i32 1)
  call void @only_called(i32 1)
  store { ptr } { ptr @in_aggregate }, ptr %out
  store ptr ptrauth (ptr @signed, i32 0), ptr %other
  %r = call i32 @mistyped(i32 2)
  ret void
}

; Refuted by any call: the frame is gone once the function has returned.
; FORBID attr @own_frame return dereferenceable(1)
; EXPECT attr @own_frame return nonnull
declare ptr @llvm.frameaddress.p0(i32)
define ptr @own_frame() {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  %byte = load i8, ptr %frame
  ret ptr %frame
}

; Refuted by a @barrier that waits for the other threads of its group.
; FORBID attr @calls_wrapper function nosync
declare void @barrier() convergent nounwind memory(none)
define void @wraps_barrier() {
  call void @barrier()
  ret void
}
define void @calls_wrapper() {
  call void @wraps_barrier()
  ret void
}

; An offset from a constant address says nothing of a parameter. Refuted by %p = null.
; FORBID attr @from_constant %p nonnull
; EXPECT attr @from_constant %q nonnull
@pairs = global [4 x [2 x i32]] zeroinitializer
define i32 @from_constant(ptr %p, ptr %q) {
  %at = getelementptr inbounds i8, ptr getelementptr inbounds (i8, ptr @pairs, i64 8), i64 4
  %v = load i32, ptr %at
  store i32 %v, ptr %q
  ret i32 %v
}

!0 = !{i256 0, i256 2}
!1 = !{i32 0, i32 2}

; Each callee goes through the pointer in the struct.
; FORBID attr @reads_member %p readnone
; EXPECT attr @reads_member %p readonly
; FORBID attr @writes_member %p readonly
; FORBID attr @writes_member function memory(none)
; EXPECT attr @ignores_member %p readnone
define void @loads_first({ ptr, i64 } %slice) {
  %p = extractvalue { ptr, i64 } %slice, 0
  %v = load i32, ptr %p
  ret void
}
declare void @fills_first({ ptr, i64 }) memory(argmem: write) nosync nounwind willreturn
declare void @ignores_first({ ptr, i64 }) memory(none) nounwind willreturn
define void @reads_member(ptr %p) {
  %slice = insertvalue { ptr, i64 } zeroinitializer, ptr %p, 0
  call void @loads_first({ ptr, i64 } %slice)
  ret void
}
define void @writes_member(ptr %p) {
  %slice = insertvalue { ptr, i64 } zeroinitializer, ptr %p, 0
  call void @fills_first({ ptr, i64 } %slice)
  ret void
}
define void @ignores_member(ptr %p) {
  %slice = insertvalue { ptr, i64 } zeroinitializer, ptr %p, 0
  call void @ignores_first({ ptr, i64 } %slice)
  ret void
}

; The callee adds 1 to the limit on each round.
; FORBID loop @limit_in_member %loop exact
; EXPECT loop @limit_left_alone %loop exact
define void @limit_in_member(ptr %limit) {
entry:
  %slice = insertvalue { ptr, i64 } zeroinitializer, ptr %limit, 0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @fills_first({ ptr, i64 } %slice)
  %next = add i32 %i, 1
  %n = load i32, ptr %limit
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @limit_left_alone(ptr %limit) {
entry:
  %slice = insertvalue { ptr, i64 } zeroinitializer, ptr %limit, 0
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @ignores_first({ ptr, i64 } %slice)
  %next = add i32 %i, 1
  %n = load i32, ptr %limit
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A bundle overrides what the callee says of its parameter, but not what the call says.
; FORBID attr @deoptimises %p readnone
; EXPECT attr @deoptimises %p readonly
; FORBID attr @unknown_bundle %p readonly
; EXPECT attr @bundle_overridden %p readnone
declare void @untouched(ptr readnone captures(none))
define void @deoptimises(ptr %p) {
  call void @untouched(ptr %p) [ "deopt"() ]
  ret void
}
define void @unknown_bundle(ptr %p) {
  call void @untouched(ptr %p) [ "custom"() ]
  ret void
}
define void @bundle_overridden(ptr %p) {
  call void @untouched(ptr readnone %p) [ "custom"() ]
  ret void
}

; A compiler may lift the first call above the test, and then %x may be 0.
; FORBID attr @lifted %x range(i32 1, 0)
; EXPECT attr @stays_put %x range(i32 1, 0)
define internal i32 @lifted(i32 %x) speculatable memory(none) {
  ret i32 %x
}
define internal i32 @stays_put(i32 %x) memory(none) {
  ret i32 %x
}
define void @guards_calls(i32 %x) {
entry:
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %done, label %calls
calls:
  %a = call i32 @lifted(i32 %x)
  %b = call i32 @stays_put(i32 %x)
  br label %done
done:
  ret void
}

; POSIX has `strcoll` set `errno` for a character outside the collating sequence.
; FORBID attr @collates function memory(read)
; EXPECT attr @collates function memory(read, errnomem: readwrite)
declare i32 @strcoll(ptr, ptr)
define i32 @collates(ptr %a, ptr %b) {
  %r = call i32 @strcoll(ptr %a, ptr %b)
  ret i32 %r
}

; Whether %p - 4096 is null tells whether %p is 4096.
; FORBID attr @tests_moved %p captures(address_is_null)
; EXPECT attr @tests_moved %p captures(address)
; EXPECT attr @tests_member %p captures(address_is_null)
define i1 @tests_null(ptr %p) {
  %null = icmp eq ptr %p, null
  ret i1 %null
}
define i1 @tests_moved(ptr %p) {
  %moved = getelementptr i8, ptr %p, i64 -4096
  %null = call i1 @tests_null(ptr %moved)
  ret i1 %null
}
define i1 @tests_member(ptr %p) {
  %member = getelementptr inbounds i8, ptr %p, i64 8
  %null = call i1 @tests_null(ptr %member)
  ret i1 %null
}

; The alias lies beyond its variable, so it is poison.
; FORBID attr @gives_alias return noundef
; EXPECT attr @gives_variable return noundef
@four_bytes = global i32 0
@beyond = alias i8, getelementptr inbounds (i8, ptr @four_bytes, i64 100)
define ptr @gives_alias() {
  ret ptr @beyond
}
define ptr @gives_variable() {
  ret ptr @four_bytes
}

; After a `tail` call the frame of the caller may be gone.
; FORBID attr @called_last %p dereferenceable(8)
; EXPECT attr @called_last %p nonnull
; EXPECT attr @called_last %global dereferenceable(4)
; EXPECT attr @called_first %p dereferenceable(8)
define internal void @called_first(ptr %p) {
  ret void
}
define internal void @called_last(ptr %p, ptr %global) {
  ret void
}
define void @hands_on_slot() {
  %slot = alloca i64
  call void @called_first(ptr %slot)
  tail call void @called_last(ptr %slot, ptr @four_bytes)
  ret void
}

; Neither ISO C nor POSIX has `index`, so a program may have its own.
; FORBID attr @calls_index %p readonly
; EXPECT attr @calls_strchr %p readonly
declare ptr @index(ptr, i32)
declare ptr @strchr(ptr, i32)
define void @calls_index(ptr %p) {
  %r = call ptr @index(ptr %p, i32 1)
  ret void
}
define void @calls_strchr(ptr %p) {
  %r = call ptr @strchr(ptr %p, i32 1)
  ret void
}

; A byte outside its `range` is poison.
; FORBID attr @fills_poison return noundef
; EXPECT attr @fills_seven return noundef
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
define i8 @fills_poison() {
  %slot = alloca i8
  call void @llvm.memset.p0.i64(ptr %slot, i8 range(i8 0, 2) 7, i64 1, i1 false)
  %byte = load i8, ptr %slot
  ret i8 %byte
}
define i8 @fills_seven() {
  %slot = alloca i8
  call void @llvm.memset.p0.i64(ptr %slot, i8 7, i64 1, i1 false)
  %byte = load i8, ptr %slot
  ret i8 %byte
}

; FORBID attr @wraps_alias return noundef
define { ptr } @wraps_alias() {
  ret { ptr } { ptr @beyond }
}

; EXPECT attr @wraps_variable return noundef
define { ptr } @wraps_variable() {
  ret { ptr } { ptr @four_bytes }
}

; `stackrestore` releases the slots that came after its `stacksave`, in the entry block too.
; FORBID attr @gets_released_slot %p dereferenceable(4)
define internal void @gets_released_slot(ptr %p) { ret void }
; EXPECT attr @gets_earlier_slot %p dereferenceable(4)
define internal void @gets_earlier_slot(ptr %p) { ret void }
define void @restores_in_entry() {
  %earlier = alloca i32
  %mark = call ptr @llvm.stacksave.p0()
  %later = alloca i32
  call void @llvm.stackrestore.p0(ptr %mark)
  call void @gets_released_slot(ptr %later)
  call void @gets_earlier_slot(ptr %earlier)
  ret void
}

; The callee's synchronisation is not ruled out by a call that allows other writes than it does.
declare void @writes_arguments() memory(argmem: readwrite)
define void @passes_nothing() {
  call void @writes_arguments()
  ret void
}
; FORBID attr @allows_other_writes function nosync
define void @allows_other_writes() {
  call void @passes_nothing() memory(argmem: readwrite)
  ret void
}
define void @states_other_writes() memory(argmem: readwrite) {
  call void @writes_arguments()
  ret void
}
; FORBID attr @calls_what_states_other_writes function nosync
define void @calls_what_states_other_writes() {
  call void @states_other_writes()
  ret void
}
; EXPECT attr @allows_no_writes function nosync
define void @allows_no_writes() {
  call void @passes_nothing() memory(argmem: read)
  ret void
}

; A program in ISO C may have its own `link`, which may keep both nodes and write to them.
; FORBID attr @calls_link %p captures(none)
; FORBID attr @calls_link %p readonly
; FORBID attr @calls_link %p nonnull
; EXPECT attr @calls_rename %p captures(none)
; EXPECT attr @calls_rename %p readonly
; EXPECT attr @calls_rename %p nonnull
declare i32 @link(ptr, ptr)
declare i32 @rename(ptr, ptr)
define void @calls_link(ptr %p, ptr %q) {
  %r = call i32 @link(ptr %p, ptr %q)
  ret void
}
define void @calls_rename(ptr %p, ptr %q) {
  %r = call i32 @rename(ptr %p, ptr %q)
  ret void
}

; The first callee stores its bytes back on entry, and the second leaves undef in them.
; FORBID attr @lends_writable %p readonly
; FORBID attr @lends_writable function memory(argmem: read)
; FORBID attr @lends_uninitialised %p readonly
; EXPECT attr @lends_readable %p readonly
; EXPECT attr @lends_readable function memory(argmem: read)
define i32 @has_writable(ptr writable dereferenceable(4) %p) {
  %x = load i32, ptr %p
  ret i32 %x
}
define void @initialises(ptr initializes((0, 4)) %p) {
  ret void
}
define i32 @has_readable(ptr dereferenceable(4) %p) {
  %x = load i32, ptr %p
  ret i32 %x
}
define void @lends_writable(ptr %p) {
  %x = call i32 @has_writable(ptr %p)
  ret void
}
define void @lends_uninitialised(ptr %p) {
  call void @initialises(ptr %p)
  ret void
}
define void @lends_readable(ptr %p) {
  %x = call i32 @has_readable(ptr %p)
  ret void
}

; The assembly may jump just if %p is odd, and the result then tells that.
; FORBID attr @jumps_on_address %p captures(none)
; EXPECT attr @stays_on_course %p captures(none)
define i1 @jumps_on_address(ptr %p) {
  callbr void asm "", "r,!i"(ptr %p) nounwind willreturn memory(none) to label %even [label %odd]
even:
  ret i1 false
odd:
  ret i1 true
}
define i1 @stays_on_course(ptr %p) {
  call void asm "", "r"(ptr %p) nounwind willreturn memory(none)
  ret i1 false
}

; What a bundle may do holds of the call's argument too.
; FORBID attr @asks_of_bundles %deopt:0 readnone
; EXPECT attr @asks_of_bundles %deopt:0 readonly
; FORBID attr @asks_of_bundles %custom:0 readonly
; EXPECT attr @asks_of_bundles %stated:0 readnone
; EXPECT attr @asks_of_bundles %plain:0 readnone
declare i32 @ignores(ptr readnone)
define void @asks_of_bundles(ptr %p) {
  %deopt = call i32 @ignores(ptr %p) [ "deopt"() ]
  %custom = call i32 @ignores(ptr %p) [ "custom"() ]
  %stated = call i32 @ignores(ptr readnone %p) [ "custom"() ]
  %plain = call i32 @ignores(ptr %p)
  ret void
}

; The first callee writes to the byte at address 0, which is no argument memory of the outer caller.
; FORBID attr @passes_null_to_kernel function memory(none)
; FORBID attr @passes_null_further function memory(none)
; EXPECT attr @passes_null function memory(none)
define void @clears_in_kernel(ptr %p) null_pointer_is_valid {
  store i8 0, ptr %p
  ret void
}
define void @clears(ptr %p) {
  store i8 0, ptr %p
  ret void
}
define void @passes_null_to_kernel() {
  call void @clears_in_kernel(ptr null)
  ret void
}
define void @enters_kernel(ptr %p) {
  call void @clears_in_kernel(ptr %p)
  ret void
}
define void @passes_null_further() {
  call void @enters_kernel(ptr null)
  ret void
}
define void @passes_null() {
  call void @clears(ptr null)
  ret void
}

; The search for a handler goes on to the callers before a cleanup runs, behind a `catchswitch` too.
; FORBID attr @cleans_up_behind_catch function nounwind
; EXPECT attr @catches_everything function nounwind
declare i32 @__CxxFrameHandler3(...)
declare void @may_throw()
define void @cleans_up_behind_catch() personality ptr @__CxxFrameHandler3 {
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %caught = catchpad within %switch [ptr @may_throw, i32 0, ptr null]
  catchret from %caught to label %done
cleanup:
  %pad = cleanuppad within none []
  unreachable
done:
  ret void
}
define void @catches_everything() personality ptr @__CxxFrameHandler3 {
  invoke void @may_throw() to label %done unwind label %handler
handler:
  %caught = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; Only the second range turns the 7 into poison.
; EXPECT attr @admits_seven return noundef
; FORBID attr @refuses_seven return noundef
define i8 @gives_seven() {
  ret i8 7
}
define i8 @admits_seven() {
  %r = call range(i8 0, 8) i8 @gives_seven()
  ret i8 %r
}
define i8 @refuses_seven() {
  %r = call range(i8 0, 7) i8 @gives_seven()
  ret i8 %r
}
