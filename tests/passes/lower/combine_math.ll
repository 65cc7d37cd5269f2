; RUN: weft-opt -passes=combine-math -target=avx512 %s | FileCheck %s

declare float @_Z3sinf(float)
declare float @_Z3cosf(float)
declare float @_Z4sqrtf(float)
declare double @_Z4sqrtd(double)

; CHECK-LABEL: @one_angle_is_reduced_once(
; CHECK:      [[SINE:%.+]] = call float @_Z6sincosfPU3AS4f(float %angle,
; CHECK-NEXT: [[COSINE:%.+]] = load float
; CHECK:      fsub float [[COSINE]], [[SINE]]
define float @one_angle_is_reduced_once(float %x) {
  %angle = fmul float %x, 3.0
  %c = call float @_Z3cosf(float %angle)
  %again = fmul float %x, 3.0
  %s = call float @_Z3sinf(float %again)
  %r = fsub float %c, %s
  ret float %r
}

; CHECK-LABEL: @different_angles_are_left_alone(
; CHECK-NOT: sincos
define float @different_angles_are_left_alone(float %x, float %y) {
  %c = call float @_Z3cosf(float %x)
  %s = call float @_Z3sinf(float %y)
  %r = fsub float %c, %s
  ret float %r
}

; CHECK-LABEL: @division_by_a_root_is_a_product(
; CHECK-NEXT: [[INVERSE:%.+]] = call float @_Z5rsqrtf(float %y)
; CHECK-NEXT: fmul float %x, [[INVERSE]]
define float @division_by_a_root_is_a_product(float %x, float %y) {
  %root = call float @_Z4sqrtf(float %y)
  %r = fdiv float %x, %root
  ret float %r
}

; CHECK-LABEL: @double_stays_correctly_rounded(
; CHECK: fdiv double
define double @double_stays_correctly_rounded(double %x, double %y) {
  %root = call double @_Z4sqrtd(double %y)
  %r = fdiv double %x, %root
  ret double %r
}
