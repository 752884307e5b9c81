; Globals, constants and attributes.
target datalayout = "E-p:32:32"

%entry = type { i8, i32 }

@0 = private constant [3 x i16] [i16 1, i16 -2, i16 300]
@text = constant [6 x i8] c"ab\00\FF\22\00"
@word = internal constant [4 x i8] c"abc\00"
@entries = constant [2 x %entry] [%entry { i8 1, i32 2 }, %entry zeroinitializer]
@partly = constant %entry { i8 undef, i32 2 }
@outside = externally_initialized constant i32 1
@weak = extern_weak hidden global i32, align 16
@local = thread_local addrspace(3) global i128 -1
@"needs quotes, and is longer than sixteen" = linkonce_odr dso_local global ptr @in_initializer
@"a\0Ab" = common global i8 0
@absolute = external global i8, !absolute_symbol !0
@1 = alias i16, getelementptr inbounds (i8, ptr @0, i32 2)
@chosen = ifunc void (), ptr @resolver

declare void @in_initializer()
declare void @in_aggregate()
declare void @in_expression()
declare void @take(...)

define internal ptr @resolver() {
  ret ptr null
}

define weak_odr void @2() prefix i32 7 {
  call void (...) @take({ ptr, i8 } { ptr @in_aggregate, i8 1 }, [2 x i8] [i8 1, i8 poison])
  call void (...) @take(i32 sub (i32 ptrtoint (ptr @in_expression to i32), i32 ptrtoint (ptr @0 to i32)))
  call void (...) @take(ptr getelementptr inbounds inrange(-2, 4) (i8, ptr @0, i32 2))
  call void (...) @take(ptr getelementptr nuw (%entry, ptr @entries, i32 1, i32 1))
  call void (...) @take(ptr dso_local_equivalent @in_aggregate, ptr no_cfi @take, ptr undef)
  call void (...) @take(<vscale x 2 x i32> splat (i32 3), float -0.0, half 0.0, fp128 poison)
  call void (...) @take(target("spirv.Image", i32, 1, 2) poison, i1 true, i65 -3)
  ret void
}

declare noalias noundef align 16 dereferenceable_or_null(8) ptr @allocate(i32 allocalign, i32, i32)
    allocsize(1, 2) allockind("alloc,zeroed,aligned") "alloc-family"="pool"
    memory(inaccessiblemem: readwrite, errnomem: write)

declare range(i128 5, -3) i128 @ranges(i8 range(i8 1, -128), i64 range(i64 0, 10) %x, i128)
    vscale_range(1, 4) "no-builtin-memcpy" "no-builtin-free" "unknown"="kept" cold

declare void @pointers(ptr sret(%entry) writable dead_on_unwind initializes((0, 1), (4, 8)),
                       ptr byval(%entry) align 8, ptr readonly captures(address, ret: provenance),
                       ptr writeonly nocapture dereferenceable(4294967296)) "no-builtins"

!llvm.module.flags = !{!1}
!0 = !{i32 0, i32 256}
!1 = !{i32 1, !"SemanticInterposition", i32 1}
