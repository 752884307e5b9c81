; Pointers that are narrow, or that have bits beyond their address.
target datalayout = "e-p:64:64:64:32-p1:16:16-p3:64:64-p4:16:16-ni:2:4"

; An offset is taken modulo 2^16, so each step is 4 bytes. With %n = 40 there are 9 backedges.
; FORBID loop @stride_beyond_index %loop max<9
define void @stride_beyond_index(ptr addrspace(1) %start, i16 range(i16 0, 41) %n) {
entry:
  %end = getelementptr nuw i8, ptr addrspace(1) %start, i16 %n
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr nuw [65540 x i8], ptr addrspace(1) %p, i16 1
  %more = icmp ult ptr addrspace(1) %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT loop @stride_within_index %loop max<=9
define void @stride_within_index(ptr addrspace(1) %start, i16 range(i16 0, 41) %n) {
entry:
  %end = getelementptr nuw i8, ptr addrspace(1) %start, i16 %n
  br label %loop
loop:
  %p = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr nuw [4 x i8], ptr addrspace(1) %p, i16 1
  %more = icmp ult ptr addrspace(1) %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; `icmp` looks at the low 32 bits alone. With %p = 2 and %q = 2^32 + 1 the loop runs 2^32 - 1 times.
; FORBID loop @compares_addresses %loop max<=1000
define void @compares_addresses(ptr %p, ptr %q) {
entry:
  %behind = icmp ule ptr %q, %p
  br i1 %behind, label %start, label %exit
start:
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %q to i64
  br label %loop
loop:
  %i = phi i64 [ %from, %start ], [ %next, %loop ]
  %step = call i64 @step()
  %next = add nuw i64 %i, %step
  %more = icmp ult i64 %i, %to
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare range(i64 1, 3) i64 @step()

; All of its address bits are zero.
; FORBID attr @only_high_bits return nonnull
define ptr @only_high_bits() {
  %p = inttoptr i64 4294967296 to ptr
  ret ptr %p
}

; EXPECT attr @low_bit return nonnull
define ptr @low_bit() {
  %p = inttoptr i64 4294967297 to ptr
  ret ptr %p
}

; A collector may move the object between two rounds.
; FORBID loop @moving_address %loop exact
define void @moving_address(ptr addrspace(2) %object) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %limit = ptrtoint ptr addrspace(2) %object to i64
  call i64 @step()
  %next = add i64 %i, 1
  %more = icmp ult i64 %i, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT loop @fixed_cast %loop exact=0
define void @fixed_cast(ptr addrspace(1) %object) mustprogress {
entry:
  br label %loop
loop:
  %seen = addrspacecast ptr addrspace(1) %object to ptr addrspace(3)
  %address = ptrtoint ptr addrspace(3) %seen to i8
  %more = icmp ne i8 %address, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Refuted by a collector that moves the object after any number of rounds.
; FORBID loop @moving_cast %loop bounded
define void @moving_cast(ptr addrspace(2) %object) mustprogress {
entry:
  br label %loop
loop:
  %seen = addrspacecast ptr addrspace(2) %object to ptr addrspace(3)
  %address = ptrtoint ptr addrspace(3) %seen to i8
  %more = icmp ne i8 %address, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; EXPECT loop @fixed_mask %loop max<=255
define void @fixed_mask(ptr addrspace(1) %object, i8 %first) mustprogress {
entry:
  br label %loop
loop:
  %x = phi i8 [ %first, %entry ], [ %next, %loop ]
  %next = mul i8 %x, %x
  %moves = icmp ne i8 %next, %x
  %page = call ptr addrspace(1) @llvm.ptrmask.p1.i16(ptr addrspace(1) %object, i16 -4096)
  %is_inside = icmp ne ptr addrspace(1) %page, %object
  %more = or i1 %moves, %is_inside
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare ptr addrspace(1) @llvm.ptrmask.p1.i16(ptr addrspace(1), i16)

; Refuted in the same way.
; FORBID loop @moving_mask %loop bounded
define void @moving_mask(ptr addrspace(4) %object, i8 %first) mustprogress {
entry:
  br label %loop
loop:
  %x = phi i8 [ %first, %entry ], [ %next, %loop ]
  %next = mul i8 %x, %x
  %moves = icmp ne i8 %next, %x
  %page = call ptr addrspace(4) @llvm.ptrmask.p4.i16(ptr addrspace(4) %object, i16 -4096)
  %is_inside = icmp ne ptr addrspace(4) %page, %object
  %more = or i1 %moves, %is_inside
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare ptr addrspace(4) @llvm.ptrmask.p4.i16(ptr addrspace(4), i16)
