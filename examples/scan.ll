; ModuleID = 'scan.c'
source_filename = "scan.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.packet = type { i32, [64 x i8] }

; Function Attrs: nounwind uwtable
define dso_local i32 @checksum(ptr noundef %0, i32 noundef %1) #0 !dbg !13 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  store ptr %0, ptr %3, align 8, !tbaa !33
    #dbg_declare(ptr %3, !28, !DIExpression(), !36)
  store i32 %1, ptr %4, align 4, !tbaa !9
    #dbg_declare(ptr %4, !29, !DIExpression(), !37)
  call void @llvm.lifetime.start.p0(ptr %5) #3, !dbg !38
    #dbg_declare(ptr %5, !30, !DIExpression(), !39)
  store i32 0, ptr %5, align 4, !dbg !40, !tbaa !9
  call void @llvm.lifetime.start.p0(ptr %6) #3, !dbg !41
    #dbg_declare(ptr %6, !31, !DIExpression(), !42)
  store i32 0, ptr %6, align 4, !dbg !43, !tbaa !9
  br label %7, !dbg !41

7:                                                ; preds = %22, %2
  %8 = load i32, ptr %6, align 4, !dbg !44, !tbaa !9
  %9 = load i32, ptr %4, align 4, !dbg !46, !tbaa !9
  %10 = icmp slt i32 %8, %9, !dbg !47
  br i1 %10, label %12, label %11, !dbg !48

11:                                               ; preds = %7
  call void @llvm.lifetime.end.p0(ptr %6) #3, !dbg !49
  br label %25

12:                                               ; preds = %7
  %13 = load ptr, ptr %3, align 8, !dbg !50, !tbaa !33
  %14 = getelementptr inbounds nuw %struct.packet, ptr %13, i32 0, i32 1, !dbg !51
  %15 = load i32, ptr %6, align 4, !dbg !52, !tbaa !9
  %16 = sext i32 %15 to i64, !dbg !50
  %17 = getelementptr inbounds [64 x i8], ptr %14, i64 0, i64 %16, !dbg !50
  %18 = load i8, ptr %17, align 1, !dbg !50, !tbaa !53
  %19 = zext i8 %18 to i32, !dbg !50
  %20 = load i32, ptr %5, align 4, !dbg !54, !tbaa !9
  %21 = add nsw i32 %20, %19, !dbg !55
  store i32 %21, ptr %5, align 4, !dbg !56, !tbaa !9
  br label %22, !dbg !57

22:                                               ; preds = %12
  %23 = load i32, ptr %6, align 4, !dbg !58, !tbaa !9
  %24 = add nsw i32 %23, 1, !dbg !59
  store i32 %24, ptr %6, align 4, !dbg !60, !tbaa !9
  br label %7, !dbg !49, !llvm.loop !61

25:                                               ; preds = %11
  %26 = load i32, ptr %5, align 4, !dbg !66, !tbaa !9
  %27 = load ptr, ptr %3, align 8, !dbg !67, !tbaa !33
  %28 = getelementptr inbounds nuw %struct.packet, ptr %27, i32 0, i32 0, !dbg !68
  %29 = load i32, ptr %28, align 4, !dbg !68, !tbaa !69
  %30 = add nsw i32 %26, %29, !dbg !71
  call void @llvm.lifetime.end.p0(ptr %5) #3, !dbg !72
  ret i32 %30, !dbg !73
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define dso_local i32 @digits(i32 noundef %0) #0 !dbg !74 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !9
    #dbg_declare(ptr %2, !79, !DIExpression(), !81)
  call void @llvm.lifetime.start.p0(ptr %3) #3, !dbg !82
    #dbg_declare(ptr %3, !80, !DIExpression(), !83)
  store i32 0, ptr %3, align 4, !dbg !84, !tbaa !9
  br label %4, !dbg !85

4:                                                ; preds = %9, %1
  %5 = load i32, ptr %3, align 4, !dbg !86, !tbaa !9
  %6 = add nsw i32 %5, 1, !dbg !88
  store i32 %6, ptr %3, align 4, !dbg !89, !tbaa !9
  %7 = load i32, ptr %2, align 4, !dbg !90, !tbaa !9
  %8 = udiv i32 %7, 10, !dbg !91
  store i32 %8, ptr %2, align 4, !dbg !92, !tbaa !9
  br label %9, !dbg !93

9:                                                ; preds = %4
  %10 = load i32, ptr %2, align 4, !dbg !94, !tbaa !9
  %11 = icmp ne i32 %10, 0, !dbg !95
  br i1 %11, label %4, label %12, !dbg !96, !llvm.loop !97

12:                                               ; preds = %9
  %13 = load i32, ptr %3, align 4, !dbg !99, !tbaa !9
  call void @llvm.lifetime.end.p0(ptr %3) #3, !dbg !100
  ret i32 %13, !dbg !101
}

; Function Attrs: nounwind uwtable
define dso_local void @skip_line() #0 !dbg !102 {
  br label %1, !dbg !105

1:                                                ; preds = %4, %0
  %2 = call i32 @next_byte(), !dbg !106
  %3 = icmp ne i32 %2, 10, !dbg !107
  br i1 %3, label %4, label %5, !dbg !108

4:                                                ; preds = %1
  br label %1, !dbg !105, !llvm.loop !109

5:                                                ; preds = %1
  ret void, !dbg !111
}

declare !dbg !112 i32 @next_byte() #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}
!llvm.errno.tbaa = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "scan.c", directory: ".", checksumkind: CSK_MD5, checksum: "c4700e24ee903cc91548f2d5b1d95b5b")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!9 = !{!10, !10, i64 0}
!10 = !{!"int", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C/C++ TBAA"}
!13 = distinct !DISubprogram(name: "checksum", scope: !1, file: !1, line: 8, type: !14, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !27, keyInstructions: true)
!14 = !DISubroutineType(types: !15)
!15 = !{!16, !17, !16}
!16 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!17 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!18 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !19)
!19 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "packet", file: !1, line: 3, size: 544, elements: !20)
!20 = !{!21, !22}
!21 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !19, file: !1, line: 4, baseType: !16, size: 32)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "bytes", scope: !19, file: !1, line: 5, baseType: !23, size: 512, offset: 32)
!23 = !DICompositeType(tag: DW_TAG_array_type, baseType: !24, size: 512, elements: !25)
!24 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!25 = !{!26}
!26 = !DISubrange(count: 64)
!27 = !{!28, !29, !30, !31}
!28 = !DILocalVariable(name: "packet", arg: 1, scope: !13, file: !1, line: 8, type: !17)
!29 = !DILocalVariable(name: "n", arg: 2, scope: !13, file: !1, line: 8, type: !16)
!30 = !DILocalVariable(name: "sum", scope: !13, file: !1, line: 10, type: !16)
!31 = !DILocalVariable(name: "i", scope: !32, file: !1, line: 11, type: !16)
!32 = distinct !DILexicalBlock(scope: !13, file: !1, line: 11, column: 5)
!33 = !{!34, !34, i64 0}
!34 = !{!"p1 _ZTS6packet", !35, i64 0}
!35 = !{!"any pointer", !11, i64 0}
!36 = !DILocation(line: 8, column: 35, scope: !13)
!37 = !DILocation(line: 8, column: 47, scope: !13)
!38 = !DILocation(line: 10, column: 5, scope: !13)
!39 = !DILocation(line: 10, column: 9, scope: !13)
!40 = !DILocation(line: 10, column: 9, scope: !13, atomGroup: 1, atomRank: 1)
!41 = !DILocation(line: 11, column: 10, scope: !32)
!42 = !DILocation(line: 11, column: 14, scope: !32)
!43 = !DILocation(line: 11, column: 14, scope: !32, atomGroup: 2, atomRank: 1)
!44 = !DILocation(line: 11, column: 21, scope: !45)
!45 = distinct !DILexicalBlock(scope: !32, file: !1, line: 11, column: 5)
!46 = !DILocation(line: 11, column: 25, scope: !45)
!47 = !DILocation(line: 11, column: 23, scope: !45, atomGroup: 3, atomRank: 1)
!48 = !DILocation(line: 11, column: 5, scope: !32, atomGroup: 4, atomRank: 1)
!49 = !DILocation(line: 11, column: 5, scope: !45)
!50 = !DILocation(line: 12, column: 16, scope: !45)
!51 = !DILocation(line: 12, column: 24, scope: !45)
!52 = !DILocation(line: 12, column: 30, scope: !45)
!53 = !{!11, !11, i64 0}
!54 = !DILocation(line: 12, column: 13, scope: !45)
!55 = !DILocation(line: 12, column: 13, scope: !45, atomGroup: 5, atomRank: 2)
!56 = !DILocation(line: 12, column: 13, scope: !45, atomGroup: 5, atomRank: 1)
!57 = !DILocation(line: 12, column: 9, scope: !45, atomGroup: 7, atomRank: 1)
!58 = !DILocation(line: 11, column: 29, scope: !45)
!59 = !DILocation(line: 11, column: 29, scope: !45, atomGroup: 6, atomRank: 2)
!60 = !DILocation(line: 11, column: 29, scope: !45, atomGroup: 6, atomRank: 1)
!61 = distinct !{!61, !62, !63, !64, !65}
!62 = !DILocation(line: 11, column: 5, scope: !32)
!63 = !DILocation(line: 12, column: 31, scope: !32)
!64 = !{!"llvm.loop.mustprogress"}
!65 = !{!"llvm.loop.unroll.disable"}
!66 = !DILocation(line: 13, column: 12, scope: !13)
!67 = !DILocation(line: 13, column: 18, scope: !13)
!68 = !DILocation(line: 13, column: 26, scope: !13)
!69 = !{!70, !10, i64 0}
!70 = !{!"packet", !10, i64 0, !11, i64 4}
!71 = !DILocation(line: 13, column: 16, scope: !13, atomGroup: 9, atomRank: 2)
!72 = !DILocation(line: 14, column: 1, scope: !13)
!73 = !DILocation(line: 13, column: 5, scope: !13, atomGroup: 9, atomRank: 1)
!74 = distinct !DISubprogram(name: "digits", scope: !1, file: !1, line: 16, type: !75, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !78, keyInstructions: true)
!75 = !DISubroutineType(types: !76)
!76 = !{!16, !77}
!77 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!78 = !{!79, !80}
!79 = !DILocalVariable(name: "number", arg: 1, scope: !74, file: !1, line: 16, type: !77)
!80 = !DILocalVariable(name: "count", scope: !74, file: !1, line: 18, type: !16)
!81 = !DILocation(line: 16, column: 21, scope: !74)
!82 = !DILocation(line: 18, column: 5, scope: !74)
!83 = !DILocation(line: 18, column: 9, scope: !74)
!84 = !DILocation(line: 18, column: 9, scope: !74, atomGroup: 1, atomRank: 1)
!85 = !DILocation(line: 19, column: 5, scope: !74)
!86 = !DILocation(line: 20, column: 14, scope: !87)
!87 = distinct !DILexicalBlock(scope: !74, file: !1, line: 19, column: 8)
!88 = !DILocation(line: 20, column: 14, scope: !87, atomGroup: 2, atomRank: 2)
!89 = !DILocation(line: 20, column: 14, scope: !87, atomGroup: 2, atomRank: 1)
!90 = !DILocation(line: 21, column: 16, scope: !87)
!91 = !DILocation(line: 21, column: 16, scope: !87, atomGroup: 3, atomRank: 2)
!92 = !DILocation(line: 21, column: 16, scope: !87, atomGroup: 3, atomRank: 1)
!93 = !DILocation(line: 22, column: 5, scope: !87)
!94 = !DILocation(line: 22, column: 14, scope: !74)
!95 = !DILocation(line: 22, column: 21, scope: !74, atomGroup: 4, atomRank: 1)
!96 = !DILocation(line: 22, column: 5, scope: !87, atomGroup: 5, atomRank: 1)
!97 = distinct !{!97, !85, !98, !64, !65}
!98 = !DILocation(line: 22, column: 25, scope: !74)
!99 = !DILocation(line: 23, column: 12, scope: !74, atomGroup: 7, atomRank: 2)
!100 = !DILocation(line: 24, column: 1, scope: !74)
!101 = !DILocation(line: 23, column: 5, scope: !74, atomGroup: 7, atomRank: 1)
!102 = distinct !DISubprogram(name: "skip_line", scope: !1, file: !1, line: 28, type: !103, scopeLine: 29, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, keyInstructions: true)
!103 = !DISubroutineType(types: !104)
!104 = !{null}
!105 = !DILocation(line: 30, column: 5, scope: !102)
!106 = !DILocation(line: 30, column: 12, scope: !102)
!107 = !DILocation(line: 30, column: 24, scope: !102, atomGroup: 1, atomRank: 1)
!108 = !DILocation(line: 30, column: 5, scope: !102, atomGroup: 2, atomRank: 1)
!109 = distinct !{!109, !105, !110, !64, !65}
!110 = !DILocation(line: 31, column: 5, scope: !102)
!111 = !DILocation(line: 32, column: 1, scope: !102, atomGroup: 3, atomRank: 1)
!112 = !DISubprogram(name: "next_byte", scope: !1, file: !1, line: 26, type: !113, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!113 = !DISubroutineType(types: !114)
!114 = !{!16}
