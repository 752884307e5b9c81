; Equations that speak of each other's terms must not lead the search round in a circle.
; EXPECT loop @rounded_twice %head exact
; Refuted by %n = 4.
; FORBID loop @rounded_twice %again bounded
define void @rounded_twice(i32 %n) {
entry:
  %quarter = lshr i32 %n, 2
  %whole = shl i32 %quarter, 2
  %fits = icmp eq i32 %whole, %n
  br i1 %fits, label %head, label %done
head:
  %i = phi i32 [ 0, %entry ], [ %i.next, %head ]
  %i.next = add i32 %i, 4
  %go = icmp ne i32 %i, %n
  br i1 %go, label %head, label %again
again:
  %j = phi i32 [ 0, %head ], [ %j.next, %again ]
  %j.next = add i32 %j, 8
  %more = icmp ne i32 %j, %n
  br i1 %more, label %again, label %done
done:
  ret void
}
