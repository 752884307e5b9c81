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
