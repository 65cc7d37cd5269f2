; RUN: weft-opt -passes=fix-contraction -target=avx2 %s | FileCheck %s --check-prefixes=CHECK,FUSED
; RUN: weft-opt -passes=fix-contraction -target=sse4 %s | FileCheck %s --check-prefixes=CHECK,APART

; CHECK-LABEL: @the_target_decides(
; FUSED-NEXT: call float @llvm.fma.f32(float %a, float %b, float %c)
; APART-NEXT: [[P:%.+]] = fmul float %a, %b
; APART-NEXT: fadd float [[P]], %c
define float @the_target_decides(float %a, float %b, float %c) {
  %r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)
  ret float %r
}

; CHECK-LABEL: @flags_are_acted_on_and_dropped(
; FUSED-NEXT: [[N:%.+]] = fneg float %a
; FUSED-NEXT: call float @llvm.fma.f32(float [[N]], float %b, float %c)
; APART-NEXT: fmul float %a, %b
; APART-NEXT: fsub float %c, %p
define float @flags_are_acted_on_and_dropped(float %a, float %b, float %c) {
  %p = fmul contract float %a, %b
  %r = fsub contract float %c, %p
  ret float %r
}

; CHECK-LABEL: @fast_math_is_left_alone(
; CHECK-NEXT: fmul fast float
; CHECK-NEXT: fadd fast float
define float @fast_math_is_left_alone(float %a, float %b, float %c) {
  %p = fmul fast float %a, %b
  %r = fadd fast float %p, %c
  ret float %r
}
