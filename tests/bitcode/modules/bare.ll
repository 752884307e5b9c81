; No attributes, so no tables of them, and none of the types that new instructions need.
@flag = global i1 false

define void @f(ptr %p, i1 %c) {
  %not = xor i1 %c, true
  store i1 %not, ptr @flag
  call void @f(ptr %p, i1 %not)
  call void @f(ptr @flag, i1 %c)
  call void @f(ptr null, i1 %not)
  ret void
}
