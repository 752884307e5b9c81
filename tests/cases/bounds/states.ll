; A loop that must end cannot be in the same state twice.
declare i8 @random() nounwind willreturn memory(inaccessiblemem: readwrite) nosync
declare float @llvm.sqrt.f32(float)
declare i1 @llvm.is.fpclass.f32(float, i32)

; EXPECT loop @list %head bounded
define void @list(ptr %first) mustprogress {
entry:
  br label %head
head:
  %node = phi ptr [ %first, %entry ], [ %next, %head ]
  %next = load ptr, ptr %node
  %go = icmp ne ptr %next, null
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by a list that is a ring.
; FORBID loop @ring %head bounded
define void @ring(ptr %first) {
entry:
  br label %head
head:
  %node = phi ptr [ %first, %entry ], [ %next, %head ]
  %next = load ptr, ptr %node
  %go = icmp ne ptr %next, null
  br i1 %go, label %head, label %done
done:
  ret void
}

; A volatile read is progress.
; FORBID loop @polls %head bounded
define void @polls(ptr %first, ptr %port) mustprogress {
entry:
  br label %head
head:
  %node = phi ptr [ %first, %entry ], [ %next, %head ]
  %poll = load volatile i8, ptr %port
  %next = load ptr, ptr %node
  %go = icmp ne ptr %next, null
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @permutation %head max<=255
; FORBID loop @permutation %head max<255
define void @permutation(ptr %links) mustprogress {
entry:
  br label %head
head:
  %x = phi i8 [ 0, %entry ], [ %next, %head ]
  %at = getelementptr i8, ptr %links, i8 %x
  %link = load i8, ptr %at
  %next = add i8 %link, 0
  %go = icmp ne i8 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; The callee has state of its own.
; FORBID loop @random_walk %head bounded
define void @random_walk(ptr %links) willreturn {
entry:
  br label %head
head:
  %x = phi i8 [ 0, %entry ], [ %next, %head ]
  %at = getelementptr i8, ptr %links, i8 %x
  %link = load i8, ptr %at
  %r = call i8 @random()
  %next = add i8 %link, %r
  %go = icmp ne i8 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @fixed_float %head max<=255
define void @fixed_float(i8 %first, float %number) mustprogress {
entry:
  br label %head
head:
  %x = phi i8 [ %first, %entry ], [ %next, %head ]
  %next = mul i8 %x, %x
  %signals = call i1 @llvm.is.fpclass.f32(float %number, i32 1)
  %moves = icmp ne i8 %next, %x
  %go = or i1 %moves, %signals
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by a signalling NaN, which the root may hand on for any number of rounds and then quiet.
; FORBID loop @computed_float %head bounded
define void @computed_float(i8 %first, float %number) mustprogress {
entry:
  br label %head
head:
  %x = phi i8 [ %first, %entry ], [ %next, %head ]
  %next = mul i8 %x, %x
  %root = call float @llvm.sqrt.f32(float %number)
  %signals = call i1 @llvm.is.fpclass.f32(float %root, i32 1)
  %moves = icmp ne i8 %next, %x
  %go = or i1 %moves, %signals
  br i1 %go, label %head, label %done
done:
  ret void
}
