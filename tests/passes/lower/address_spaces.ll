; RUN: weft-opt -passes=named-address-spaces %s | FileCheck %s

; CHECK-LABEL: @volatile_atomics_and_tests_learn_the_space(
; CHECK: atomicrmw volatile add ptr addrspace(3)
; CHECK: ret i1 true
define i1 @volatile_atomics_and_tests_learn_the_space(ptr addrspace(3) %tile, i64 %index) {
  %any = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
  %at = getelementptr i32, ptr addrspace(4) %any, i64 %index
  atomicrmw volatile add ptr addrspace(4) %at, i32 1 monotonic
  %is_local = call i1 @__weft_is_local(ptr addrspace(4) %at)
  ret i1 %is_local
}

; CHECK-LABEL: @a_choice_of_spaces_is_left_alone(
; CHECK: store i32 0, ptr addrspace(4)
; CHECK: call i1 @__weft_is_local
define i1 @a_choice_of_spaces_is_left_alone(ptr addrspace(3) %tile, ptr addrspace(1) %buffer, i1 %c) {
  %one = addrspacecast ptr addrspace(3) %tile to ptr addrspace(4)
  %other = addrspacecast ptr addrspace(1) %buffer to ptr addrspace(4)
  %any = select i1 %c, ptr addrspace(4) %one, ptr addrspace(4) %other
  store i32 0, ptr addrspace(4) %any
  %is_local = call i1 @__weft_is_local(ptr addrspace(4) %any)
  ret i1 %is_local
}

declare i1 @__weft_is_local(ptr addrspace(4))
