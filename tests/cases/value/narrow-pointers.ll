; With 32-bit pointers, a few steps can take an address all the way round.
target datalayout = "p:32:32"
@triples = constant [6 x i8] c"\01\64\64\02\64\64"

; EXPECT range @stays_inside %first 1..2
; If @triples is at 4, %i = -715827882 and %j = -715827881 read its second byte.
; FORBID range @goes_round %first 1..2
define i8 @stays_inside(i32 %i, i32 %j) {
  %start = getelementptr i8, ptr @triples, i32 3
  %row = getelementptr inbounds [3 x i8], ptr %start, i32 %i
  %entry = getelementptr inbounds [3 x i8], ptr %row, i32 %j
  %first = load i8, ptr %entry
  ret i8 %first
}

define i8 @goes_round(i32 %i, i32 %j) {
  %start = getelementptr i8, ptr @triples, i32 -6
  %row = getelementptr nusw [3 x i8], ptr %start, i32 %i
  %entry = getelementptr nusw [3 x i8], ptr %row, i32 %j
  %first = load i8, ptr %entry
  ret i8 %first
}

; Older releases allow a mask of another width than the pointer's.
; EXPECT range @masks %low 0..15
; FORBID range @masks %high 0..15
declare ptr @llvm.ptrmask.p0.i32(ptr, i32)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)
define void @masks(ptr %p) {
  %fitting = call ptr @llvm.ptrmask.p0.i32(ptr %p, i32 15)
  %low = ptrtoint ptr %fitting to i32
  %wider = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -16)
  %high = ptrtoint ptr %wider to i32
  ret void
}
