; RUN: weft-opt -passes=wide-masks %s | FileCheck %s

; CHECK-LABEL: @mask_crosses_blocks_in_whole_lanes(
; CHECK:      [[LANES:%.+]] = phi <8 x i32>
; CHECK-NEXT: [[MASK:%.+]] = icmp slt <8 x i32> [[LANES]], zeroinitializer
; CHECK-NEXT: select <8 x i1> [[MASK]]
define <8 x float> @mask_crosses_blocks_in_whole_lanes(<8 x float> %x, i1 %skip) {
entry:
  br i1 %skip, label %exit, label %compare
compare:
  %small = fcmp olt <8 x float> %x, zeroinitializer
  br label %exit
exit:
  %mask = phi <8 x i1> [ zeroinitializer, %entry ], [ %small, %compare ]
  %result = select <8 x i1> %mask, <8 x float> %x, <8 x float> splat (float 1.0)
  ret <8 x float> %result
}

; CHECK-LABEL: @logic_is_done_on_whole_lanes(
; CHECK:     xor <8 x i32>
; CHECK:     and <8 x i32>
; CHECK-NOT: select
; CHECK:     ret
define <8 x i32> @logic_is_done_on_whole_lanes(<8 x i32> %a, <8 x i32> %b) {
  %positive = icmp sgt <8 x i32> %a, zeroinitializer
  %different = icmp ne <8 x i32> %a, %b
  %both = select <8 x i1> %positive, <8 x i1> %different, <8 x i1> zeroinitializer
  %result = select <8 x i1> %both, <8 x i32> %a, <8 x i32> zeroinitializer
  ret <8 x i32> %result
}

; CHECK-LABEL: @mask_within_a_block_is_left_alone(
; CHECK-NOT: sext
; CHECK:     ret
define <8 x float> @mask_within_a_block_is_left_alone(<8 x float> %x) {
  %small = fcmp olt <8 x float> %x, zeroinitializer
  %result = select <8 x i1> %small, <8 x float> %x, <8 x float> zeroinitializer
  ret <8 x float> %result
}
