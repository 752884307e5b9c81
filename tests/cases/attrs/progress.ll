; `mustprogress` makes a function return only if it has no other way to make progress.
declare void @spins() memory(read)

; EXPECT attr @walks_list function willreturn
define void @walks_list(ptr %node) mustprogress {
entry:
  %last = icmp eq ptr %node, null
  br i1 %last, label %done, label %more
more:
  %next = load ptr, ptr %node
  call void @walks_list(ptr %next)
  br label %done
done:
  ret void
}

; LLVM 22 states this. Refuted by a @spins that loops for ever, as it may without `mustprogress`.
; FORBID attr @calls_spinner function willreturn
define void @calls_spinner() mustprogress {
  call void @spins()
  ret void
}

; Refuted by a flag that no thread sets.
; FORBID attr @waits function willreturn
define void @waits(ptr %flag) mustprogress {
entry:
  br label %loop
loop:
  %set = call i1 @polls(ptr %flag)
  br i1 %set, label %done, label %loop
done:
  ret void
}

define internal i1 @polls(ptr %flag) mustprogress {
  %v = load atomic i8, ptr %flag monotonic, align 1
  %set = icmp ne i8 %v, 0
  ret i1 %set
}
