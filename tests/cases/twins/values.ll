; Pairs of functions that differ in just what one rule needs.
declare i1 @more() nounwind willreturn
@present = external global i8
@optional = extern_weak global i8

; EXPECT range @of_present %is.null 0..0
; FORBID range @of_optional %is.null 0..0
define i1 @of_present() {
  %is.null = icmp eq ptr @present, null
  ret i1 %is.null
}

define i1 @of_optional() {
  %is.null = icmp eq ptr @optional, null
  ret i1 %is.null
}

; EXPECT range @promised %read 1..4
; FORBID range @not_promised %read 1..4
define i8 @promised(ptr %p) {
  %read = load i8, ptr %p, !range !{i8 1, i8 5}
  ret i8 %read
}

define i8 @not_promised(ptr %p) {
  %read = load i8, ptr %p, !noundef !{}
  ret i8 %read
}

; EXPECT range @clamped %least 0..9
; Refuted by %x = 10.
; FORBID range @clamped_by_another %least 0..9
define i8 @clamped(i8 noundef %x) {
  %small = icmp ult i8 %x, 9
  %least = select i1 %small, i8 %x, i8 9
  ret i8 %least
}

define i8 @clamped_by_another(i8 noundef %x, i8 noundef %y) {
  %small = icmp ult i8 %y, 9
  %least = select i1 %small, i8 %x, i8 9
  ret i8 %least
}

; EXPECT flag @quotient %rest nuw
; Refuted by %x = 1, %by = -1.
; FORBID flag @signed_quotient %rest nuw
define i64 @quotient(i64 noundef %x, i64 %by) {
  %part = udiv i64 %x, %by
  %rest = sub i64 %x, %part
  ret i64 %rest
}

define i64 @signed_quotient(i64 noundef %x, i64 %by) {
  %part = sdiv i64 %x, %by
  %rest = sub i64 %x, %part
  ret i64 %rest
}

; EXPECT flag @halved %gone nuw
; Refuted by %start = -2: the shift gives -1.
; FORBID flag @halved_with_sign %gone nuw
define void @halved(i32 noundef %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %gone = sub i32 %start, %x
  %x.next = lshr i32 %x, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

define void @halved_with_sign(i32 noundef %start) {
entry:
  br label %loop
loop:
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %gone = sub i32 %start, %x
  %x.next = ashr i32 %x, 1
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

; The sum is computed before the test that limits its operand.
; EXPECT rewrite @below_limit %fits
; Refuted by %x = 10.
; FORBID rewrite @up_to_limit %fits
define i1 @below_limit(i128 %x) {
entry:
  %next = add i128 %x, 1
  %small = icmp ult i128 %x, 10
  br i1 %small, label %yes, label %no
yes:
  %fits = icmp ult i128 %next, 11
  ret i1 %fits
no:
  ret i1 false
}

define i1 @up_to_limit(i128 %x) {
entry:
  %next = add i128 %x, 1
  %small = icmp ule i128 %x, 10
  br i1 %small, label %yes, label %no
yes:
  %fits = icmp ult i128 %next, 11
  ret i1 %fits
no:
  ret i1 false
}
