; Flags that ranges allow, each beside a twin that is one step too wide.

; EXPECT flag @narrowing %fits nuw
; FORBID flag @narrowing %fits nsw
; EXPECT flag @narrowing %signed nsw
; FORBID flag @narrowing %signed nuw
; EXPECT flag @narrowing %positive nneg
; FORBID flag @narrowing %any nneg
define void @narrowing(i32 %x) {
  %top = lshr i32 %x, 24
  %fits = trunc i32 %top to i8
  %spread = ashr i32 %x, 24
  %signed = trunc i32 %spread to i8
  %positive = zext i32 %top to i64
  %any = zext i32 %spread to i64
  ret void
}

; EXPECT flag @products %area nsw
; EXPECT flag @products %area nuw
; FORBID flag @products %plain nuw
; FORBID flag @products %mixed nuw
; EXPECT flag @products %forward nuw
; FORBID flag @products %either nuw
define void @products(i32 range(i32 0, 1000000) %w, i32 range(i32 0, 1000000) %h, i32 %any, ptr %p) {
  %area = mul nsw i32 %w, %h
  %plain = mul i32 %w, %h
  %mixed = mul nsw i32 %w, %any
  %forward = getelementptr inbounds i32, ptr %p, i32 %w
  %either = getelementptr inbounds i32, ptr %p, i32 %any
  ret void
}
