; Facts that flow from all callers to a local function, and from its returns back to them.
@cell = global i64 0, align 8
@hook = global ptr @escaped
declare void @unknown(ptr)
declare void @free(ptr)

; EXPECT attr @slots %p nonnull
; EXPECT attr @slots %p align(4)
; A slot and a global outlive any call.
; EXPECT attr @slots %p dereferenceable(4)
; FORBID attr @slots %p dereferenceable(5)
define internal void @slots(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

; FORBID attr @escaped %p nonnull
define internal void @escaped(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

; FORBID attr @handed_out %p nonnull
define internal void @handed_out(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

; EXPECT attr @walks %p nonnull
; EXPECT attr @walks %p align(2)
; FORBID attr @walks %p align(4)
; FORBID attr @walks %p dereferenceable(1)
define internal void @walks(ptr %p) {
  call void @unknown(ptr %p)
  %next = getelementptr inbounds i8, ptr %p, i64 2
  call void @walks(ptr %next)
  ret void
}

; Refuted by %maybe = null, which the attribute at the call turns into poison.
; FORBID attr @poisoned %p noundef
define internal void @poisoned(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

; EXPECT attr @or_null %p dereferenceable_or_null(8)
; FORBID attr @or_null %p nonnull
define internal void @or_null(ptr %p) {
  call void @unknown(ptr %p)
  ret void
}

; EXPECT attr @start %told:0 dereferenceable(4)
define void @start(ptr noundef %maybe, i1 %which) {
entry:
  %slot = alloca i32, align 4
  %told = call i8 @stated(ptr %slot)
  call void @slots(ptr %slot)
  call void @slots(ptr @cell)
  call void @escaped(ptr @cell)
  call void @handed_out(ptr @cell)
  call void @unknown(ptr @handed_out)
  call void @poisoned(ptr nonnull %maybe)
  call void @or_null(ptr null)
  call void @or_null(ptr @cell)
  call void @walks(ptr @cell)
  ret void
}

declare i8 @stated(ptr)

; FORBID attr @own_slot return dereferenceable(1)
; EXPECT attr @own_slot return nonnull
define ptr @own_slot() {
  %slot = alloca i32
  ret ptr %slot
}

; EXPECT attr @or_default return nonnull
define ptr @or_default(ptr noundef %p) {
  %some = icmp ne ptr %p, null
  %r = select i1 %some, ptr %p, ptr @cell
  ret ptr %r
}

; LLVM 22 states this. Refuted by an undef %p, which may pass the test and then be null.
; FORBID attr @undef_or_default return nonnull
define ptr @undef_or_default(ptr %p) {
  %some = icmp ne ptr %p, null
  %r = select i1 %some, ptr %p, ptr @cell
  ret ptr %r
}

; EXPECT attr @loaded return nonnull
; EXPECT attr @loaded return align(8)
define internal ptr @loaded(ptr %p) {
  %q = load ptr, ptr %p, !nonnull !{}, !align !{i64 8}
  ret ptr %q
}

define internal dereferenceable(8) ptr @declared(ptr dereferenceable(8) %p) {
  ret ptr %p
}

; EXPECT attr @uses_results %first:0 nonnull
; EXPECT attr @uses_results %second:0 dereferenceable(8)
; Refuted by a @stated that frees it.
; FORBID attr @uses_results %third:0 dereferenceable(1)
define void @uses_results(ptr %p) {
  %q = call ptr @loaded(ptr %p)
  %first = call i8 @stated(ptr %q)
  %r = call ptr @declared(ptr %p)
  %second = call i8 @stated(ptr %r)
  %third = call i8 @stated(ptr %r)
  ret void
}

; EXPECT attr @sums %n range(i8 3, 8)
; FORBID attr @sums %n range(i8 3, 7)
; EXPECT attr @sums %n noundef
; EXPECT loop @sums %loop max<=7
define internal void @sums(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 1
  %more = icmp ule i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; EXPECT attr @passes_on return range(i8 4, 9)
define internal i8 @passes_on(i8 %n) {
  call void @sums(i8 %n)
  %more = add i8 %n, 1
  ret i8 %more
}

; The loop ends only because of what is passed to it, two calls up.
; EXPECT attr @numbers function willreturn
; EXPECT attr @numbers return range(i8 4, 9)
; EXPECT attr @numbers %b:0 range(i8 7, 8)
define i8 @numbers() {
  %a = call i8 @passes_on(i8 3)
  %b = call i8 @passes_on(i8 7)
  ret i8 %b
}

; Refuted by %x = 9, which the attribute turns into poison.
; FORBID attr @narrowed %n noundef
define internal void @narrowed(i8 range(i8 0, 4) %n) {
  ret void
}

define void @narrows(i8 noundef %x) {
  call void @narrowed(i8 %x)
  ret void
}

; The offset makes no poison, because the caller's object reaches that far.
; EXPECT attr @inside %told:0 noundef
; Refuted by the one call, for which the offset is out of bounds.
; FORBID attr @inside %far:0 noundef
define internal void @inside(ptr noundef %p) {
  %near = getelementptr inbounds i8, ptr %p, i64 4
  %told = call i8 @stated(ptr %near)
  %beyond = getelementptr inbounds i8, ptr %p, i64 9
  %far = call i8 @stated(ptr %beyond)
  ret void
}

define void @gives_cell() {
  call void @inside(ptr @cell)
  ret void
}
