; What a function never does: unwind, free, synchronise, return or recurse.
declare void @unknown()
declare void @leaf() nocallback
declare i32 @peek(ptr) memory(read) nounwind
declare i32 @peek_together(ptr) memory(read) convergent
declare void @die() noreturn nounwind
declare void @safe() nounwind
declare i32 @personality(...)
@type = external constant ptr

; EXPECT attr @only_reads function nofree
; EXPECT attr @only_reads function nosync
; EXPECT attr @only_reads function memory(read)
; Refuted by a @peek that spins.
; FORBID attr @only_reads function willreturn
define i32 @only_reads(ptr %p) {
  %v = call i32 @peek(ptr %p)
  ret i32 %v
}

; Refuted by a @peek_together that waits at a barrier.
; FORBID attr @reads_together function nosync
define i32 @reads_together(ptr %p) {
  %v = call i32 @peek_together(ptr %p)
  ret i32 %v
}

; EXPECT attr @relaxed function nosync
define i32 @relaxed(ptr %p) {
  %v = load atomic i32, ptr %p monotonic, align 4
  ret i32 %v
}

; FORBID attr @acquires function nosync
define i32 @acquires(ptr %p) {
  %v = load atomic i32, ptr %p acquire, align 4
  ret i32 %v
}

; EXPECT attr @dies_first function noreturn
; EXPECT attr @dies_first function nounwind
define void @dies_first() {
entry:
  call void @die()
  br label %after
after:
  call void @unknown()
  ret void
}

; EXPECT attr @catches_all function nounwind
define void @catches_all() personality ptr @personality {
entry:
  invoke void @unknown() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; Refuted by an exception of another type.
; FORBID attr @catches_one function nounwind
define void @catches_one() personality ptr @personality {
entry:
  invoke void @unknown() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @type
  br label %done
done:
  ret void
}

; FORBID attr @rethrows function nounwind
define void @rethrows() personality ptr @personality {
entry:
  invoke void @unknown() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  resume { ptr, i32 } %e
done:
  ret void
}

; EXPECT attr @never_rethrows function nounwind
define void @never_rethrows() personality ptr @personality {
entry:
  invoke void @safe() to label %done unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
done:
  ret void
}

; EXPECT attr @assembly function nounwind
; FORBID attr @assembly function willreturn
define void @assembly() {
  call void asm sideeffect "hlt", ""()
  ret void
}

; FORBID attr @throwing_assembly function nounwind
define void @throwing_assembly() {
  call void asm sideeffect unwind "call thrower", ""()
  ret void
}

; EXPECT attr @calls_leaf function norecurse
define void @calls_leaf() {
  call void @leaf()
  ret void
}

; Refuted by an @unknown that calls it.
; FORBID attr @calls_unknown function norecurse
define void @calls_unknown() {
  call void @unknown()
  call void @below_unknown()
  ret void
}

; FORBID attr @below_unknown function norecurse
define internal void @below_unknown() {
  call void @unknown()
  ret void
}

define void @top() norecurse {
  call void @below_top()
  ret void
}

; EXPECT attr @below_top function norecurse
define internal void @below_top() {
  call void @unknown()
  ret void
}

; A recursion further down does not lead back.
; EXPECT attr @above_recursion function norecurse
; FORBID attr @count_down function norecurse
define void @above_recursion() {
  call void @count_down(i8 3)
  ret void
}

; EXPECT attr @count_down function memory(none)
define void @count_down(i8 %n) {
entry:
  %zero = icmp eq i8 %n, 0
  br i1 %zero, label %done, label %more
more:
  %less = sub i8 %n, 1
  call void @count_down(i8 %less)
  br label %done
done:
  ret void
}

; EXPECT attr @forever function noreturn
; EXPECT attr @forever function nounwind
define void @forever() {
entry:
  call void @forever()
  br label %after
after:
  call void @unknown()
  ret void
}

; A bundle may do more than the callee does.
; FORBID attr @with_bundle function memory(none)
define void @with_bundle() {
  call void @count_down(i8 1) [ "custom"() ]
  ret void
}
