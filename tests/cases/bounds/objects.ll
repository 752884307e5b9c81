; Walks that an object's size, or the end of the address space, puts a stop to.
@known = global [10 x i32] zeroinitializer
@declared = external global [10 x i32]
declare ptr @malloc(i64)
declare ptr @at_least(i64) allocsize(0)
declare void @destroy(ptr)

; EXPECT loop @global %head max<=10
; FORBID loop @global %head max<9
define void @global() {
entry:
  br label %head
head:
  %p = phi ptr [ @known, %entry ], [ %next, %head ]
  %v = load i32, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %go = icmp ne i32 %v, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; The definition may be larger.
; FORBID loop @declaration %head max<1000
define void @declaration() {
entry:
  br label %head
head:
  %p = phi ptr [ @declared, %entry ], [ %next, %head ]
  %v = load i32, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %go = icmp ne i32 %v, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; A volatile access need not lie in any object.
; FORBID loop @device %head bounded
define void @device() {
entry:
  br label %head
head:
  %p = phi ptr [ @known, %entry ], [ %next, %head ]
  %v = load volatile i32, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %go = icmp ne i32 %v, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @heap %head max<=25
; FORBID loop @heap %head max<24
define void @heap() {
entry:
  %block = call ptr @malloc(i64 100)
  br label %head
head:
  %p = phi ptr [ %block, %entry ], [ %next, %head ]
  %v = load i32, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %go = icmp ne i32 %v, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; `allocsize` gives a least size.
; FORBID loop @pool %head max<1000
define void @pool() {
entry:
  %block = call ptr @at_least(i64 100)
  br label %head
head:
  %p = phi ptr [ %block, %entry ], [ %next, %head ]
  %v = load i32, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %go = icmp ne i32 %v, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @string %head bounded
; FORBID loop @string %head max<1000
define void @string(ptr %s) {
entry:
  br label %head
head:
  %p = phi ptr [ %s, %entry ], [ %next, %head ]
  %v = load i32, ptr %p
  %next = getelementptr inbounds i32, ptr %p, i64 1
  %go = icmp ne i32 %v, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @destructors %head max<=4
; FORBID loop @destructors %head max<2
define void @destructors(i64 %built) {
entry:
  %array = alloca [72 x i8]
  %end = getelementptr i8, ptr %array, i64 %built
  br label %head
head:
  %p = phi ptr [ %end, %entry ], [ %next, %head ]
  %next = getelementptr inbounds i8, ptr %p, i64 -24
  call void @destroy(ptr %next)
  %go = icmp ne ptr %next, %array
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by %built = 1.
; FORBID loop @stray_pointer %head bounded
define void @stray_pointer(i64 %built) {
entry:
  %array = alloca [72 x i8]
  %end = getelementptr i8, ptr %array, i64 %built
  br label %head
head:
  %p = phi ptr [ %end, %entry ], [ %next, %head ]
  %next = getelementptr i8, ptr %p, i64 -24
  call void @destroy(ptr %next)
  %go = icmp ne ptr %next, %array
  br i1 %go, label %head, label %done
done:
  ret void
}
