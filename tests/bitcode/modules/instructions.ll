; Every kind of instruction, with operands that are defined later as well as earlier.
target datalayout = "e-p1:32:32-i64:64"

%node = type { ptr, %pair }
%pair = type <{ i8, i128 }>

declare i32 @personality(...)
declare ptr @make(i64, ...)
declare void @use(ptr)
declare void @llvm.assume(i1)
declare i64 @llvm.read_register.i64(metadata)

define i32 @later_operands(ptr %p, i32 %n, <2 x i32> %v, i1 %c) {
entry:
  br label %defines

uses:
  %sum = add nuw i32 %x, %y
  %narrow = trunc i32 %x to i8
  %less = icmp ult i32 %x, %sum
  %either = select i1 %flag, i32 %x, i32 %y
  %address = getelementptr %node, ptr %q, i32 %x, i32 1, i32 1
  %wide = load i128, ptr %q
  %wider = xor i128 %wide, -170141183460469231731687303715884105728
  store i128 %wider, ptr %address
  store volatile i32 %x, ptr %q
  %slots = alloca i16, i32 %y, align 4294967296
  %lane = extractelement <2 x i32> %w, i32 %x
  %lanes = insertelement <2 x i32> %w, i32 %y, i32 %x
  %mixed = shufflevector <2 x i32> %w, <2 x i32> %w, <3 x i32> <i32 0, i32 3, i32 poison>
  %old = atomicrmw add ptr %q, i32 %x syncscope("singlethread") acquire
  %swap = cmpxchg weak ptr %q, i32 %x, i32 %y release acquire, align 16
  %frozen = freeze i32 %x
  %made = tail call ptr (i64, ...) @make(i64 %long, i32 %x, ptr %q) [ "deopt"(i32 %y, i32 %sum) ]
  call void @use(ptr %made) [ "deopt"(ptr %q), "other"(metadata !"note", i32 %x) ]
  switch i32 %x, label %done [ i32 1, label %last  i32 -7, label %last ]

last:
  %both = phi i32 [ %x, %uses ], [ %x, %uses ]
  ret i32 %y

defines:
  %x = mul i32 %n, 3
  %y = sub i32 %x, %n
  %long = zext i32 %y to i64
  %flag = and i1 %c, true
  %q = load ptr, ptr %p, !nonnull !0, !noundef !0, !align !1, !dereferenceable !1
  %w = shl <2 x i32> %v, splat (i32 1)
  br i1 %flag, label %uses, label %done

done:
  ret i32 %x
}

define fastcc double @numbered(double, i32 %"a \22b\22 \5C", ptr addrspace(1), <2 x ptr> %"1") {
  %3 = fneg nnan double %0
  %4 = fdiv fast double %3, 2.5
  %5 = fcmp ninf olt double %4, 0.0
  %6 = load atomic i32, ptr addrspace(1) %1 seq_cst, align 4, !range !2
  %$dollar = lshr i32 %6, %"a \22b\22 \5C"
  store atomic i32 %$dollar, ptr addrspace(1) %1 release, align 4
  fence acq_rel
  %7 = getelementptr nusw i8, ptr addrspace(1) %1, <2 x i32> <i32 1, i32 undef>
  %8 = icmp eq <2 x ptr> %"1", zeroinitializer
  %9 = insertvalue %node poison, i8 1, 1, 0
  %10 = extractvalue %node %9, 1
  %11 = call i64 @llvm.read_register.i64(metadata !3)
  %12 = udiv i64 %11, 3
  %13 = zext i64 %12 to i256
  %14 = or i256 %13, 340282366920938463463374607431768211456
  br label %15

15:
  %16 = phi nnan double [ %4, %2 ], [ %17, %15 ]
  %count = phi i32 [ 0, %2 ], [ %next, %15 ]
  %17 = fadd double %16, %0
  %next = add i32 %count, 1
  br i1 %5, label %15, label %18, !llvm.loop !4

18:
  ret double %17
}

define void @jumps(ptr %list, i32 %n) {
entry:
  %argument = va_arg ptr %list, ptr
  %half = sdiv i32 %n, 2
  call void @llvm.assume(i1 true) [ "align"(ptr %argument, i64 8), "nonnull"(ptr %list) ]
  callbr void asm sideeffect "", "r,!i"(i32 %half) to label %next [label %end]
next:
  indirectbr ptr blockaddress(@jumps, %end), [label %end, label %next]
end:
  unreachable
}

define void @landing(ptr %p, i32 %n) personality ptr @personality {
entry:
  %twice = shl i32 %n, 1
  %made = invoke ptr (i64, ...) @make(i64 8, i32 %twice) to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
done:
  ret void
}

define void @funclets(ptr %p, i32 %n) personality ptr @personality {
entry:
  %odd = or disjoint i32 %n, 1
  invoke void @use(ptr %p) to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr %p, i32 %odd]
  %more = add i32 %odd, 2
  call void @use(ptr %p) [ "funclet"(token %catch) ]
  catchret from %catch to label %done
cleanup:
  %clean = cleanuppad within none [i32 %odd]
  %less = sub i32 %odd, 2
  cleanupret from %clean unwind to caller
done:
  ret void
}

define i32 @use_lists(i32 %n) {
  %a = add i32 %n, 1
  %b = add i32 %a, %n
  %c = add i32 %a, %b
  %d = add i32 %a, %c
  ret i32 %d
  uselistorder i32 %a, { 1, 2, 0 }
}

!0 = !{}
!1 = !{i64 16}
!2 = !{i32 -4, i32 9}
!3 = !{!"sp"}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
