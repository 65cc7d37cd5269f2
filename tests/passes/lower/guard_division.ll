; RUN: weft-opt -passes=guard-division %s | FileCheck %s

; CHECK-LABEL: @unknown_divisor_is_never_zero(
; CHECK:      [[D:%.+]] = freeze i32 %d
; CHECK-NEXT: [[SAFE:%.+]] = call i32 @llvm.umax.i32(i32 [[D]], i32 1)
; CHECK-NEXT: udiv i32 %n, [[SAFE]]
define i32 @unknown_divisor_is_never_zero(i32 %n, i32 %d) {
  %q = udiv i32 %n, %d
  ret i32 %q
}

; CHECK-LABEL: @minus_one_negates_and_the_divisor_ignores_the_dividend(
; CHECK:      freeze i64 %d
; CHECK-NOT:  %n
; CHECK:      [[SAFE:%.+]] = select i1 {{.+}}, i64 1, i64 [[D:%.+]]
; CHECK-NEXT: [[Q:%.+]] = sdiv i64 %n, [[SAFE]]
; CHECK-NEXT: [[MINUS:%.+]] = icmp eq i64 [[D]], -1
; CHECK-NEXT: [[NEGATED:%.+]] = sub i64 0, %n
; CHECK-NEXT: select i1 [[MINUS]], i64 [[NEGATED]], i64 [[Q]]
define i64 @minus_one_negates_and_the_divisor_ignores_the_dividend(i64 %n, i64 %d) {
  %q = sdiv i64 %n, %d
  ret i64 %q
}

; CHECK-LABEL: @one_zero_component_is_enough(
; CHECK: srem <2 x i32> %n, %
define <2 x i32> @one_zero_component_is_enough(<2 x i32> %n) {
  %r = srem <2 x i32> %n, <i32 3, i32 0>
  ret <2 x i32> %r
}

; CHECK-LABEL: @safe_constant_is_left_alone(
; CHECK-NEXT: sdiv i32 %n, -7
define i32 @safe_constant_is_left_alone(i32 %n) {
  %q = sdiv i32 %n, -7
  ret i32 %q
}
