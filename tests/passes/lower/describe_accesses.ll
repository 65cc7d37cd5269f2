; RUN: weft-opt -passes=drop-promises,describe-accesses,gvn %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,OVERLAP
; RUN: weft-opt -passes=drop-promises,describe-accesses,gvn -disjoint-buffers %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,DISJOINT

; CHECK-LABEL: @buffers_are_apart_if_the_launch_says_so(
; OVERLAP:  ret i32 %value
; DISJOINT: ret i32 1
define i32 @buffers_are_apart_if_the_launch_says_so(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  store i32 1, ptr addrspace(1) %a
  store i32 2, ptr addrspace(1) %b
  %value = load i32, ptr addrspace(1) %a
  ret i32 %value
}

; CHECK-LABEL: @a_barrier_may_change_even_a_restrict_buffer(
; CHECK: ret i32 %value
define i32 @a_barrier_may_change_even_a_restrict_buffer(ptr addrspace(1) noalias %a,
                                                        ptr addrspace(1) %b) {
  store i32 1, ptr addrspace(1) %a
  call void @__weft_barrier()
  %value = load i32, ptr addrspace(1) %a
  ret i32 %value
}

; CHECK-LABEL: @vectors_need_only_their_elements_alignment(ptr addrspace(1) %a)
; CHECK: load <4 x float>, ptr addrspace(1) %a, align 4
define <4 x float> @vectors_need_only_their_elements_alignment(ptr addrspace(1) align 16 %a) {
  %value = load <4 x float>, ptr addrspace(1) %a, align 16
  ret <4 x float> %value
}

declare void @__weft_barrier()
