; Ranges from operations, attributes, metadata, tables and loops.
@limits = constant [4 x i16] [i16 7, i16 300, i16 12, i16 9]
@pairs = constant [2 x { i8, i8, i8 }] [{ i8, i8, i8 } { i8 1, i8 100, i8 0 }, { i8, i8, i8 } { i8 2, i8 90, i8 0 }]
@changing = global [4 x i16] [i16 7, i16 300, i16 12, i16 9]
@replaceable = weak constant [4 x i16] [i16 7, i16 300, i16 12, i16 9]

declare i1 @more() nounwind willreturn
declare range(i8 3, 9) i8 @small()
declare i32 @llvm.ctpop.i32(i32)
declare i32 @llvm.umin.i32(i32, i32)

; EXPECT range @operations %rest 0..9
; FORBID range @operations %rest 0..8
; EXPECT range @operations %signed -9..9
; FORBID range @operations %signed 0..9
; EXPECT range @operations %ones 0..8
; EXPECT range @operations %least 0..9
; EXPECT range @operations %strict 5..4294967295
; FORBID range @operations %loose 5..4294967295
define void @operations(i32 %x) {
  %rest = urem i32 %x, 10
  %signed = srem i32 %x, 10
  %masked = and i32 %x, 61680
  %ones = call i32 @llvm.ctpop.i32(i32 %masked)
  %least = call i32 @llvm.umin.i32(i32 %x, i32 %rest)
  %strict = add nuw i32 %x, 5
  %loose = add i32 %x, 5
  ret void
}

; EXPECT range @stated %sum 14..31
; FORBID range @stated %sum 15..31
define void @stated(i8 range(i8 10, 20) %x, ptr %p) {
  %called = call i8 @small()
  %read = load i8, ptr %p, !range !0
  %part = add i8 %x, %called
  %sum = add i8 %part, %read
  ret void
}

; EXPECT range @tables %any 7..300
; FORBID range @tables %any 8..300
; EXPECT range @tables %field 90..100
; EXPECT range @tables %third 12..12
; FORBID range @tables %mutable 7..300
; FORBID range @tables %weak 7..300
; With %i = 1 the load takes one byte of each of two entries.
; FORBID range @tables %askew 7..300
define void @tables(i64 %i) {
  %a = getelementptr inbounds [4 x i16], ptr @limits, i64 0, i64 %i
  %any = load i16, ptr %a
  %b = getelementptr inbounds [2 x { i8, i8, i8 }], ptr @pairs, i64 0, i64 %i, i32 1
  %field = load i8, ptr %b
  %third = load i16, ptr getelementptr (i16, ptr @limits, i64 2)
  %c = getelementptr inbounds [4 x i16], ptr @changing, i64 0, i64 %i
  %mutable = load i16, ptr %c
  %d = getelementptr inbounds [4 x i16], ptr @replaceable, i64 0, i64 %i
  %weak = load i16, ptr %d
  %e = getelementptr inbounds i8, ptr @limits, i64 %i
  %askew = load i16, ptr %e, align 1
  ret void
}

; Refuted by %i = 3, which reads the padding.
; FORBID range @padded_table %byte 5..5
; EXPECT range @padded_table %whole 5..5
@three_bytes = constant i24 328965
@four_bytes = constant i32 84215045
define void @padded_table(i64 %i) {
  %a = getelementptr inbounds i8, ptr @three_bytes, i64 %i
  %byte = load i8, ptr %a
  %b = getelementptr inbounds i8, ptr @four_bytes, i64 %i
  %whole = load i8, ptr %b
  ret void
}

; EXPECT range @objects %low 0..0
; FORBID range @objects %more 0..0
define void @objects() {
  %slot = alloca i64, align 8
  %address = ptrtoint ptr %slot to i64
  %low = and i64 %address, 7
  %more = and i64 %address, 15
  ret void
}

; EXPECT range @cycles %ring 0..15
; FORBID range @cycles %ring 0..14
; EXPECT range @cycles %half 0..1000
; EXPECT range @cycles %odd 0..0
; EXPECT range @cycles %thirds 0..0
; FORBID range @cycles %wrapped.thirds 0..0
; EXPECT range @cycles %rising 0..2147483647
; FORBID range @cycles %wrapping 0..2147483647
define void @cycles() {
entry:
  br label %loop
loop:
  %ring = phi i32 [ 0, %entry ], [ %ring.next, %loop ]
  %half = phi i32 [ 1000, %entry ], [ %half.next, %loop ]
  %rising = phi i32 [ 0, %entry ], [ %rising.next, %loop ]
  %wrapping = phi i32 [ 0, %entry ], [ %wrapping.next, %loop ]
  %ring.up = add i32 %ring, 1
  %full = icmp eq i32 %ring.up, 16
  %ring.next = urem i32 %ring.up, 16
  %half.next = lshr i32 %half, 1
  %rising.next = add nsw i32 %rising, 6
  %wrapping.next = add i32 %wrapping, 6
  %odd = and i32 %wrapping, 1
  %rest = urem i32 %rising, 3
  %thirds = and i32 %rest, 3
  %wrapped.thirds = urem i32 %wrapping, 3
  %go = call i1 @more()
  br i1 %go, label %loop, label %done
done:
  ret void
}

; A frozen poison may be any number, and so may undef.
; EXPECT range @frozen %safe 0..7
; FORBID range @frozen %unsafe 0..7
; FORBID range @frozen %either 0..7
define void @frozen(i8 noundef %defined, i8 %any, i1 %c) {
  %a = and i8 %defined, 7
  %safe = freeze i8 %a
  %b = and i8 %any, 7
  %unsafe = freeze i8 %b
  %either = select i1 %c, i8 %a, i8 undef
  ret void
}

!0 = !{i8 1, i8 5}
