; Counters in stack slots, as in unoptimised IR.
declare void @keep(ptr)
declare void @unknown()
declare i32 @setjmp(ptr) returns_twice
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.lifetime.start.p0(ptr)

; EXPECT loop @scalar %head exact=10
define void @scalar() {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %go = icmp slt i32 %now, 10
  br i1 %go, label %body, label %done
body:
  call void @unknown()
  %again = load i32, ptr %i
  %next = add nsw i32 %again, 1
  store i32 %next, ptr %i
  br label %head
done:
  ret void
}

; FORBID loop @escapes %head bounded
define void @escapes() {
entry:
  %i = alloca i32
  call void @keep(ptr %i)
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %go = icmp slt i32 %now, 10
  br i1 %go, label %body, label %done
body:
  call void @unknown()
  %again = load i32, ptr %i
  %next = add nsw i32 %again, 1
  store i32 %next, ptr %i
  br label %head
done:
  ret void
}

; EXPECT loop @member %head exact=10
define void @member() {
entry:
  %pair = alloca { i32, i32 }
  %i = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %go = icmp slt i32 %now, 10
  br i1 %go, label %body, label %done
body:
  call void @llvm.memset.p0.i64(ptr %pair, i8 0, i64 4, i1 false)
  %again = load i32, ptr %i
  %next = add nsw i32 %again, 1
  store i32 %next, ptr %i
  br label %head
done:
  ret void
}

; FORBID loop @member_cleared %head bounded
define void @member_cleared() {
entry:
  %pair = alloca { i32, i32 }
  %i = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %go = icmp slt i32 %now, 10
  br i1 %go, label %body, label %done
body:
  call void @llvm.memset.p0.i64(ptr %pair, i8 0, i64 5, i1 false)
  %again = load i32, ptr %i
  %next = add nsw i32 %again, 1
  store i32 %next, ptr %i
  br label %head
done:
  ret void
}

; FORBID loop @punned %head bounded
define void @punned() {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %now = load i32, ptr %i
  %go = icmp slt i32 %now, 10
  br i1 %go, label %body, label %done
body:
  store i8 0, ptr %i
  %again = load i32, ptr %i
  %next = add nsw i32 %again, 1
  store i32 %next, ptr %i
  br label %head
done:
  ret void
}

; FORBID loop @is_volatile %head exact=10
define void @is_volatile() {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  br label %head
head:
  %now = load volatile i32, ptr %i
  %go = icmp slt i32 %now, 10
  br i1 %go, label %body, label %done
body:
  %again = load i32, ptr %i
  %next = add nsw i32 %again, 1
  store i32 %next, ptr %i
  br label %head
done:
  ret void
}

; Refuted by an @unknown that jumps back: %i is then 1, where the graph shows only 0.
; FORBID attr @jumps_back return range(i32 0, 1)
define i32 @jumps_back(ptr %buffer) {
entry:
  %i = alloca i32
  store i32 0, ptr %i
  %again = call i32 @setjmp(ptr %buffer)
  %first = icmp eq i32 %again, 0
  br i1 %first, label %try, label %caught
try:
  store i32 1, ptr %i
  call void @unknown()
  ret i32 0
caught:
  %v = load i32, ptr %i
  ret i32 %v
}

; Refuted by %c = false, where the slot was never written.
; FORBID attr @unwritten return noundef
; FORBID attr @unwritten return range(i32 7, 8)
define i32 @unwritten(i1 %c) {
entry:
  %i = alloca i32
  br i1 %c, label %set, label %done
set:
  store i32 7, ptr %i
  br label %done
done:
  %v = load i32, ptr %i
  ret i32 %v
}

@initial = private constant { i32, i32 } { i32 3, i32 12 }
@variable = global { i32, i32 } { i32 3, i32 12 }
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

; EXPECT attr @initialised return range(i32 12, 13)
define i32 @initialised(ptr %out) {
entry:
  %pair = alloca { i32, i32 }
  %second = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  call void @llvm.memcpy.p0.p0.i64(ptr %pair, ptr @initial, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %pair, i64 8, i1 false)
  %v = load i32, ptr %second
  ret i32 %v
}

; FORBID attr @copied_in return range(i32 12, 13)
define i32 @copied_in() {
entry:
  %pair = alloca { i32, i32 }
  %second = getelementptr { i32, i32 }, ptr %pair, i32 0, i32 1
  store i32 12, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %pair, ptr @variable, i64 8, i1 false)
  %v = load i32, ptr %second
  ret i32 %v
}

; EXPECT attr @filled return range(i16 7, 258)
; FORBID attr @filled return range(i16 7, 257)
; FORBID attr @filled return range(i16 8, 258)
define i16 @filled(i1 %c) {
entry:
  %slot = alloca i16
  store i16 7, ptr %slot
  br i1 %c, label %fill, label %done
fill:
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 2, i1 false)
  br label %done
done:
  %v = load i16, ptr %slot
  ret i16 %v
}

; The copy gives the stored pointer away.
; FORBID attr @copied_out %p captures(none)
define void @copied_out(ptr %p, ptr %out) {
entry:
  %slot = alloca ptr
  store ptr %p, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 8, i1 false)
  ret void
}
