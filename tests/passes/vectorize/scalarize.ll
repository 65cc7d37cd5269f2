; RUN: weft-opt -passes=split-vectors,expand-compound-operations,instsimplify %s | FileCheck %s

; CHECK-LABEL: @bytes_move_as_one_word(
; CHECK-NEXT: [[WORD:%.+]] = load i32
; CHECK:      lshr i32 [[WORD]], 16
define i8 @bytes_move_as_one_word(ptr %from) {
  %pixel = load <4 x i8>, ptr %from
  %blue = extractelement <4 x i8> %pixel, i32 2
  ret i8 %blue
}

; CHECK-LABEL: @floats_are_split(
; CHECK-COUNT-2: fneg float
; CHECK-NOT: <2 x
define void @floats_are_split(ptr %io) {
  %pair = load <2 x float>, ptr %io
  %negated = fneg <2 x float> %pair
  store <2 x float> %negated, ptr %io
  ret void
}

; CHECK-LABEL: @short_copy_is_unrolled(
; CHECK-COUNT-3: load i32
; CHECK-COUNT-3: store i32
define void @short_copy_is_unrolled(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 12, i1 false)
  ret void
}

; CHECK-LABEL: @only_a_disjoint_or_is_a_sum(
; CHECK-NEXT: add i32 %a, 1
; CHECK-NEXT: or i32 %sum, %b
define i32 @only_a_disjoint_or_is_a_sum(i32 %a, i32 %b) {
  %sum = or disjoint i32 %a, 1
  %bits = or i32 %sum, %b
  ret i32 %bits
}
