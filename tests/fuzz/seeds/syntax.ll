; As much of today's syntax as fits in a small file.
source_filename = "syntax.c"
target datalayout = "e-p:64:64-p1:32:32:32:16-i64:64-ni:2"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"

%pair = type { i32, ptr }
%"packed one" = type <{ i8, [2 x %pair] }>
%0 = type opaque
$group = comdat any

@table = internal unnamed_addr constant { i16, [3 x i8] } { i16 -2, [3 x i8] c"a\0A\\" }, align 2
@list = thread_local(initialexec) global [2 x ptr] [ptr @many, ptr blockaddress(@jumps, %end)], section "s", comdat($group)
@0 = extern_weak addrspace(1) global %0, !absolute_symbol !4
@other = alias i8, getelementptr inbounds (i8, ptr @table, i64 1)

declare i32 @personality(...)
declare noalias ptr @make(i64) allockind("alloc,zeroed") allocsize(0) "alloc-family"="m"

define linkonce_odr ccc range(i32 0, 9) i32 @many(ptr byval(%pair) align 8 %p, <2 x i8> %v, double, ...) #0 !dbg !1 {
  %slot = alloca %"packed one", i32 2, align 16, !dbg !2
    #dbg_declare(ptr %slot, !3, !DIExpression(), !2)
  %field = getelementptr inbounds nuw %"packed one", ptr %slot, i64 0, i32 1, i64 1
  %2 = load atomic i32, ptr %field syncscope("singlethread") acquire, align 4, !range !5, !noundef !{}
  %3 = or disjoint i32 %2, 0
    #dbg_value(!DIArgList(i32 %3, i32 poison), !3, !DIExpression(DW_OP_LLVM_arg, 0), !2)
  %swap = cmpxchg weak volatile ptr %p, i32 %3, i32 u0xFF acq_rel monotonic
  %old = extractvalue { i32, i1 } %swap, 0
  %new = insertvalue { i32, i1 } %swap, i1 true, 1
  %sum = atomicrmw add ptr %p, i32 ptrtoint (ptr @table to i32) seq_cst
  fence release
  %lane = extractelement <2 x i8> %v, i1 1
  %put = insertelement <2 x i8> splat (i8 1), i8 %lane, i32 0
  %mix = shufflevector <2 x i8> %v, <2 x i8> %put, <4 x i32> <i32 0, i32 poison, i32 2, i32 3>
  %wide = zext nneg <4 x i8> %mix to <4 x i256>
  %real = fadd nnan double %0, 1.500000e+01
  %less = fcmp olt double %real, 0x7FF0000000000000
  %next = va_arg ptr %p, i32
  %same = freeze i32 %next
  %pick = select i1 %less, i32 %old, i32 %same
  call void asm sideeffect "nop", "r"(i32 %pick) [ "deopt"(i32 1) ]
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "nonnull"(ptr %p) ]
  ret i32 %pick
}

define void @jumps(i8 %k, ptr %to) personality ptr @personality {
  switch i8 %k, label %1 [ i8 0, label %end i8 1, label %funclets ]
1:
  %block = invoke ptr @make(i64 8) to label %2 unwind label %pad
2:
  callbr void asm "", "!i"() to label %3 [label %end]
3:
  indirectbr ptr %to, [label %end]
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
funclets:
  invoke void %to() to label %end unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null]
  catchret from %catch to label %end
cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
end:
  ret void
}

attributes #0 = { nounwind memory(read, argmem: readwrite) vscale_range(1,16) "no-builtin-free" }

!llvm.module.flags = !{!0, !9}
!llvm.dbg.cu = !{!7}
!llvm.ident = !{!8}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
!1 = distinct !DISubprogram(name: "many", file: !6, line: 1, spFlags: DISPFlagDefinition, unit: !7)
!2 = !DILocation(line: 2, column: 3, scope: !1)
!3 = !DILocalVariable(name: "slot", scope: !1, file: !6)
!4 = !{i32 0, i32 256}
!5 = !{i32 0, i32 4, i32 8, i32 12}
!6 = !DIFile(filename: "syntax.c", directory: "/")
!7 = distinct !DICompileUnit(language: DW_LANG_C11, file: !6)
!8 = !{!"clang version 22.1.0"}
!9 = !{i32 2, !"Debug Info Version", i32 3}
