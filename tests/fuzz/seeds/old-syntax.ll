; Spellings that LLVM has dropped, from release 3.6 on.
%node = type { %node*, i32 (i8*, ...)* }
%number = type i32

@first = global %node { %node* @first, i32 (i8*, ...)* @print }
@same = alias %node* @first

declare i32 @print(i8* nocapture readonly, ...) argmemonly
declare void @llvm.dbg.value(metadata, i64, metadata, metadata) nounwind readnone
declare void @llvm.lifetime.start(i64, i8*)

define i32 @walk(%node* byval, %number) readonly {
  %3 = add i32 %1, 0
  call void @llvm.dbg.value(metadata i32 %3, i64 0, metadata !0, metadata !1)
  br label %4
  %5 = phi %node* [ %0, %2 ], [ %7, %4 ]
  %6 = getelementptr inbounds %node* %5, i64 0, i32 0
  %7 = load %node** %6, align 0
  %8 = icmp eq %node* %7, getelementptr (%node* @first, i64 1)
  %9 = select i1 %8, i1 true, i1 icmp ne (i32 udiv (i32 1, i32 2), i32 0)
  br i1 %9, label %10, label %4
  %11 = call i32 (i8*, ...)* @print(i8* bitcast (%node* @first to i8*), i32 %3)
  ret i32 %11
}

!0 = !DILocalVariable(name: "n")
!1 = !DIExpression()

define internal align 8 void @trimmed(i32 align 4) {
  %2 = call align 4 i32 @walk(%node* byval @first, i32 align 2 %0)
  ret void
}
