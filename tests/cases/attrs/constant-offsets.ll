; A GEP of constants is its base plus a known distance, unless the sum wraps or `inrange` confines it.
target datalayout = "p1:16:16"

@table = constant [6 x i64] zeroinitializer

; EXPECT attr @plain return dereferenceable(32)
define ptr @plain() {
  ret ptr getelementptr inbounds (i8, ptr @table, i64 16)
}

; FORBID attr @confined return dereferenceable(32)
define ptr @confined() {
  ret ptr getelementptr inbounds inrange(-16, 8) (i8, ptr @table, i64 16)
}

; EXPECT attr @near return noundef
define ptr @near(ptr dereferenceable(16) %p) {
  %q = getelementptr inbounds [0 x [2199023255552 x i8]], ptr %p, i64 0, i64 0, i64 4
  ret ptr %q
}

; FORBID attr @product_wraps return noundef
define ptr @product_wraps(ptr dereferenceable(16) %p) {
  %q = getelementptr inbounds [0 x [2199023255552 x i8]], ptr %p, i64 0, i64 8388608, i64 4
  ret ptr %q
}

; EXPECT attr @index_fits return noundef
define ptr addrspace(1) @index_fits(ptr addrspace(1) dereferenceable(16) %p) {
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i32 4
  ret ptr addrspace(1) %q
}

; FORBID attr @index_is_cut return noundef
define ptr addrspace(1) @index_is_cut(ptr addrspace(1) dereferenceable(16) %p) {
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i32 65540
  ret ptr addrspace(1) %q
}
