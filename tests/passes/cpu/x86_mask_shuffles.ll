; RUN: weft-opt -target=avx512 -passes=x86-mask-shuffles %s | FileCheck %s

; CHECK-LABEL: @zeros_come_from_an_and(
; CHECK:       [[MOVED:%.+]] = shufflevector {{.*}} <i32 2, i32 3, i32 0, i32 0>
; CHECK-NEXT:  and <4 x i1> [[MOVED]], <i1 true, i1 true, i1 false, i1 false>
define <4 x i1> @zeros_come_from_an_and(<8 x i1> %mask) {
  %part = shufflevector <8 x i1> %mask, <8 x i1> zeroinitializer, <4 x i32> <i32 2, i32 3, i32 8, i32 8>
  ret <4 x i1> %part
}

; CHECK-LABEL: @the_constant_may_be_first_and_have_ones(
; CHECK:       [[MOVED:%.+]] = shufflevector {{.*}} <i32 3, i32 2, i32 1, i32 poison>
; CHECK-NEXT:  and <4 x i1> [[MOVED]], <i1 true, i1 false, i1 true, i1 true>
define <4 x i1> @the_constant_may_be_first_and_have_ones(<2 x i1> %mask) {
  %part = shufflevector <2 x i1> <i1 false, i1 true>, <2 x i1> %mask, <4 x i32> <i32 3, i32 0, i32 1, i32 poison>
  ret <4 x i1> %part
}

; CHECK-LABEL: @lanes_that_only_move_are_left(
; CHECK-NOT:   and
define <2 x i1> @lanes_that_only_move_are_left(<4 x i1> %mask) {
  %part = shufflevector <4 x i1> %mask, <4 x i1> zeroinitializer, <2 x i32> <i32 2, i32 3>
  ret <2 x i1> %part
}
