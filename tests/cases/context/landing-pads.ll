; An exception that matches no clause goes on to the caller, unless the pad has `cleanup`.
declare i32 @personality(...)
declare void @may_throw() willreturn
@kind = external constant i8

; FORBID context @one_kind %before %after
; FORBID ub-if-poison @one_kind %before
define void @one_kind(i1 %c) personality ptr @personality {
entry:
  %before = xor i1 %c, true
  invoke void @may_throw() to label %join unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr @kind
  br label %join
join:
  %after = xor i1 %before, true
  br i1 %after, label %done, label %done
done:
  ret void
}

; EXPECT context @every_kind %before %after
; EXPECT ub-if-poison @every_kind %before
define void @every_kind(i1 %c) personality ptr @personality {
entry:
  %before = xor i1 %c, true
  invoke void @may_throw() to label %join unwind label %pad
pad:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %join
join:
  %after = xor i1 %before, true
  br i1 %after, label %done, label %done
done:
  ret void
}

; EXPECT context @cleans_up %before %after
define void @cleans_up(i1 %c) personality ptr @personality {
entry:
  %before = xor i1 %c, true
  invoke void @may_throw() to label %join unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup catch ptr @kind
  br label %join
join:
  %after = xor i1 %before, true
  br i1 %after, label %done, label %done
done:
  ret void
}
