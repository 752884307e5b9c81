; Counters that are divided, shifted or multiplied, or that lose a bit.

; EXPECT loop @signed_digits %head max<=4
; FORBID loop @signed_digits %head max<4
define void @signed_digits(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ %n, %entry ], [ %next, %head ]
  %next = sdiv i16 %x, 10
  %go = icmp ne i16 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by %n = -1.
; FORBID loop @sign_stays %head bounded
define void @sign_stays(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ %n, %entry ], [ %next, %head ]
  %next = ashr i16 %x, 1
  %go = icmp ne i16 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @tripling %head max<=9
; FORBID loop @tripling %head max<9
define void @tripling(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ 1, %entry ], [ %next, %head ]
  %next = mul nsw i16 %x, 3
  %go = icmp slt i16 %next, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by %n = -1: the counter wraps to 0 and stays there.
; FORBID loop @doubling_wraps %head bounded
define void @doubling_wraps(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ 1, %entry ], [ %next, %head ]
  %next = shl i16 %x, 1
  %go = icmp ult i16 %next, %n
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @count_bits %head max<=15
; FORBID loop @count_bits %head max<15
define void @count_bits(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ %n, %entry ], [ %next, %head ]
  %less = add i16 %x, -1
  %next = and i16 %x, %less
  %go = icmp ne i16 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; Refuted by %n = 1.
; FORBID loop @keeps_a_bit %head bounded
define void @keeps_a_bit(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ %n, %entry ], [ %next, %head ]
  %less = add i16 %x, -2
  %next = and i16 %x, %less
  %go = icmp ne i16 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @shifted_out %head max<=127
; FORBID loop @shifted_out %head max<127
define void @shifted_out(i128 %n) {
entry:
  br label %head
head:
  %x = phi i128 [ %n, %entry ], [ %next, %head ]
  %next = shl i128 %x, 1
  %go = icmp ne i128 %next, 0
  br i1 %go, label %head, label %done
done:
  ret void
}

; EXPECT loop @fenwick %head max<=16
; FORBID loop @fenwick %head max<16
define void @fenwick(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ %n, %entry ], [ %next, %body ]
  %go = icmp ne i16 %x, 0
  br i1 %go, label %body, label %done
body:
  %minus = sub i16 0, %x
  %low = and i16 %x, %minus
  %next = sub i16 %x, %low
  br label %head
done:
  ret void
}

; Refuted by %n = 1.
; FORBID loop @keeps_low_bit %head bounded
define void @keeps_low_bit(i16 %n) {
entry:
  br label %head
head:
  %x = phi i16 [ %n, %entry ], [ %next, %body ]
  %go = icmp ne i16 %x, 0
  br i1 %go, label %body, label %done
body:
  %minus = sub i16 0, %x
  %low = and i16 %x, %minus
  %next = and i16 %x, %low
  br label %head
done:
  ret void
}
