; Debug records, inlined locations, loop metadata and TBAA, from clang -O1 -g.
target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"

define dso_local i32 @sum(ptr noundef readonly captures(none) %items, i32 noundef %n) !dbg !14 {
entry:
    #dbg_value(ptr %items, !20, !DIExpression(), !25)
    #dbg_value(i32 %n, !21, !DIExpression(), !25)
    #dbg_value(i32 0, !22, !DIExpression(), !25)
    #dbg_value(i32 0, !23, !DIExpression(), !26)
  %cmp5 = icmp sgt i32 %n, 0, !dbg !27
  br i1 %cmp5, label %for.body.preheader, label %for.cond.cleanup, !dbg !29

for.body.preheader:                               ; preds = %entry
  %wide.trip.count = zext nneg i32 %n to i64, !dbg !30
  br label %for.body, !dbg !31

for.cond.cleanup:                                 ; preds = %for.body, %entry
  %total.0.lcssa = phi i32 [ 0, %entry ], [ %add, %for.body ], !dbg !25
  ret i32 %total.0.lcssa, !dbg !32

for.body:                                         ; preds = %for.body.preheader, %for.body
  %indvars.iv = phi i64 [ 0, %for.body.preheader ], [ %indvars.iv.next, %for.body ]
  %total.06 = phi i32 [ 0, %for.body.preheader ], [ %add, %for.body ]
    #dbg_value(i64 %indvars.iv, !23, !DIExpression(), !26)
    #dbg_value(i32 %total.06, !22, !DIExpression(), !25)
  %arrayidx = getelementptr inbounds nuw i32, ptr %items, i64 %indvars.iv, !dbg !33
  %0 = load i32, ptr %arrayidx, align 4, !dbg !33, !tbaa !10
    #dbg_value(i32 %0, !34, !DIExpression(), !41)
    #dbg_value(i64 %indvars.iv, !39, !DIExpression(), !41)
  %1 = trunc nuw nsw i64 %indvars.iv to i32, !dbg !43
  %add.i = add nsw i32 %0, %1, !dbg !43
    #dbg_value(i32 %add.i, !40, !DIExpression(), !41)
  %mul.i = mul nsw i32 %add.i, 3, !dbg !44
  %add = add nsw i32 %mul.i, %total.06, !dbg !45
    #dbg_value(i32 %add, !22, !DIExpression(), !25)
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg !46
    #dbg_value(i64 %indvars.iv.next, !23, !DIExpression(), !26)
  %exitcond.not = icmp eq i64 %indvars.iv.next, %wide.trip.count, !dbg !30
  br i1 %exitcond.not, label %for.cond.cleanup, label %for.body, !dbg !47, !llvm.loop !48
}

declare void @llvm.lifetime.start.p0(ptr captures(none))

declare void @llvm.lifetime.end.p0(ptr captures(none))

define dso_local range(i32 -2147483647, -2147483648) i32 @last(i32 noundef %a, i32 noundef %b) !dbg !52 {
entry:
  %kept = alloca i32, align 4, !DIAssignID !58
    #dbg_assign(i1 poison, !57, !DIExpression(), !58, ptr %kept, !DIExpression(), !59)
    #dbg_value(i32 %a, !54, !DIExpression(), !59)
    #dbg_value(i32 %b, !55, !DIExpression(), !59)
    #dbg_value(!DIArgList(i32 %a, i32 %b), !56, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_minus, DW_OP_stack_value), !59)
  call void @llvm.lifetime.start.p0(ptr nonnull %kept), !dbg !60
  %xor = xor i32 %b, %a, !dbg !61
  store i32 %xor, ptr %kept, align 4, !dbg !62, !tbaa !10, !DIAssignID !63
    #dbg_assign(i32 %xor, !57, !DIExpression(), !63, ptr %kept, !DIExpression(), !59)
  call void @log_it(ptr noundef nonnull %kept), !dbg !64
  %0 = load i32, ptr %kept, align 4, !dbg !65, !tbaa !10
  %add = add nsw i32 %0, 1, !dbg !66
  call void @llvm.lifetime.end.p0(ptr nonnull %kept), !dbg !67
  ret i32 %add, !dbg !68
}

declare !dbg !69 void @log_it(ptr noundef)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7, !8}
!llvm.ident = !{!9}
!llvm.errno.tbaa = !{!10}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "clang", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "s.c", directory: ".")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!9 = !{!"clang"}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C/C++ TBAA"}
!14 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 3, type: !15, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !19, keyInstructions: true)
!15 = !DISubroutineType(types: !16)
!16 = !{!17, !18, !17}
!17 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!18 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!19 = !{!20, !21, !22, !23}
!20 = !DILocalVariable(name: "items", arg: 1, scope: !14, file: !1, line: 3, type: !18)
!21 = !DILocalVariable(name: "n", arg: 2, scope: !14, file: !1, line: 3, type: !17)
!22 = !DILocalVariable(name: "total", scope: !14, file: !1, line: 4, type: !17)
!23 = !DILocalVariable(name: "i", scope: !24, file: !1, line: 5, type: !17)
!24 = distinct !DILexicalBlock(scope: !14, file: !1, line: 5, column: 5)
!25 = !DILocation(line: 0, scope: !14)
!26 = !DILocation(line: 0, scope: !24)
!27 = !DILocation(line: 5, column: 23, scope: !28, atomGroup: 10, atomRank: 1)
!28 = distinct !DILexicalBlock(scope: !24, file: !1, line: 5, column: 5)
!29 = !DILocation(line: 5, column: 5, scope: !24, atomGroup: 11, atomRank: 1)
!30 = !DILocation(line: 5, column: 23, scope: !28, atomGroup: 3, atomRank: 1)
!31 = !DILocation(line: 5, column: 5, scope: !24)
!32 = !DILocation(line: 7, column: 5, scope: !14, atomGroup: 9, atomRank: 1)
!33 = !DILocation(line: 6, column: 24, scope: !28)
!34 = !DILocalVariable(name: "x", arg: 1, scope: !35, file: !1, line: 2, type: !17)
!35 = distinct !DISubprogram(name: "scale", scope: !1, file: !1, line: 2, type: !36, scopeLine: 2, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !38, keyInstructions: true)
!36 = !DISubroutineType(types: !37)
!37 = !{!17, !17, !17}
!38 = !{!34, !39, !40}
!39 = !DILocalVariable(name: "y", arg: 2, scope: !35, file: !1, line: 2, type: !17)
!40 = !DILocalVariable(name: "both", scope: !35, file: !1, line: 2, type: !17)
!41 = !DILocation(line: 0, scope: !35, inlinedAt: !42)
!42 = distinct !DILocation(line: 6, column: 18, scope: !28)
!43 = !DILocation(line: 2, column: 54, scope: !35, inlinedAt: !42, atomGroup: 1, atomRank: 2)
!44 = !DILocation(line: 2, column: 71, scope: !35, inlinedAt: !42, atomGroup: 3, atomRank: 2)
!45 = !DILocation(line: 6, column: 15, scope: !28, atomGroup: 5, atomRank: 2)
!46 = !DILocation(line: 5, column: 29, scope: !28, atomGroup: 6, atomRank: 2)
!47 = !DILocation(line: 5, column: 5, scope: !24, atomGroup: 4, atomRank: 1)
!48 = distinct !{!48, !31, !49, !50, !51}
!49 = !DILocation(line: 6, column: 35, scope: !24)
!50 = !{!"llvm.loop.mustprogress"}
!51 = !{!"llvm.loop.unroll.disable"}
!52 = distinct !DISubprogram(name: "last", scope: !1, file: !1, line: 9, type: !36, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !53, keyInstructions: true)
!53 = !{!54, !55, !56, !57}
!54 = !DILocalVariable(name: "a", arg: 1, scope: !52, file: !1, line: 9, type: !17)
!55 = !DILocalVariable(name: "b", arg: 2, scope: !52, file: !1, line: 9, type: !17)
!56 = !DILocalVariable(name: "unused", scope: !52, file: !1, line: 10, type: !17)
!57 = !DILocalVariable(name: "kept", scope: !52, file: !1, line: 10, type: !17)
!58 = distinct !DIAssignID()
!59 = !DILocation(line: 0, scope: !52)
!60 = !DILocation(line: 10, column: 5, scope: !52)
!61 = !DILocation(line: 10, column: 34, scope: !52, atomGroup: 2, atomRank: 2)
!62 = !DILocation(line: 10, column: 25, scope: !52, atomGroup: 2, atomRank: 1)
!63 = distinct !DIAssignID()
!64 = !DILocation(line: 11, column: 5, scope: !52)
!65 = !DILocation(line: 12, column: 12, scope: !52)
!66 = !DILocation(line: 12, column: 17, scope: !52, atomGroup: 4, atomRank: 2)
!67 = !DILocation(line: 13, column: 1, scope: !52)
!68 = !DILocation(line: 12, column: 5, scope: !52, atomGroup: 4, atomRank: 1)
!69 = !DISubprogram(name: "log_it", scope: !1, file: !1, line: 1, type: !70, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!70 = !DISubroutineType(types: !71)
!71 = !{null, !18}
