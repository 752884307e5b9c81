; For LLVM 14: typed pointers, calls of llvm.dbg.*, and attributes and constants that have gone.
%list = type { %link*, i32 }
%link = type { %list }

@table = constant [2 x i32] [i32 1, i32 2]

declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare i32 @peek(i8* nocapture readonly, %list* byval(%list)) argmemonly readonly
declare i32 @pure(i32) readnone
declare void @hidden() inaccessiblememonly writeonly

define i32 @sum(%list* %list, i32 %n) !dbg !3 {
entry:
  call void @llvm.dbg.value(metadata i32 %n, metadata !4, metadata !DIExpression()), !dbg !5
  %slot = alloca i32
  call void @llvm.dbg.declare(metadata i32* %slot, metadata !4, metadata !DIExpression()), !dbg !5
  %bytes = bitcast %list* %list to i8*, !dbg !6
  br label %loop, !dbg !6

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %item = load i32, i32* getelementptr inbounds ([2 x i32], [2 x i32]* @table, i64 0, i64 1), !range !7
  %seen = tail call i32 @peek(i8* bitcast ([2 x i32]* @table to i8*), %list* byval(%list) %list), !dbg !6
  %mixed = xor i32 %item, select (i1 icmp ult (i32 ptrtoint (void ()* @hidden to i32), i32 9), i32 1, i32 2), !dbg !6
  call void @llvm.dbg.value(metadata i32 %mixed, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.value(metadata !DIArgList(i32 %mixed, i32 %item), metadata !4, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !5
  %part = add i32 %mixed, udiv (i32 8, i32 ptrtoint (void ()* @hidden to i32)), !dbg !5
  %next = add nsw i32 %i, %part, !dbg !5
  %again = icmp slt i32 %next, %n, !dbg !6
  br i1 %again, label %loop, label %done, !dbg !6, !llvm.loop !8

done:
  %result = call i32 @pure(i32 %next), !dbg !6
  ret i32 %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "sum.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "n", scope: !3, file: !1, line: 2)
!5 = !DILocation(line: 2, column: 3, scope: !3)
!6 = !DILocation(line: 4, column: 5, scope: !3)
!7 = !{i32 0, i32 3}
!8 = distinct !{!8, !6, !9}
!9 = !{!"llvm.loop.mustprogress"}
