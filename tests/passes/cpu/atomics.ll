; RUN: weft-opt -passes=cpu-atomics %s | FileCheck %s

; CHECK-LABEL: @local_needs_no_lock(
; CHECK-NOT: atomicrmw
; CHECK:     store i32
define void @local_needs_no_lock(ptr addrspace(3) %counter) {
  atomicrmw add ptr addrspace(3) %counter, i32 1 monotonic
  ret void
}

; CHECK-LABEL: @global_keeps_its_lock(
; CHECK-NEXT: atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
define void @global_keeps_its_lock(ptr addrspace(1) %counter) {
  atomicrmw add ptr addrspace(1) %counter, i32 1 syncscope("workgroup") monotonic
  ret void
}

; CHECK-LABEL: @only_a_device_fence_reaches_other_cores(
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: fence seq_cst
define void @only_a_device_fence_reaches_other_cores() {
  fence syncscope("workgroup") seq_cst
  fence syncscope("device") seq_cst
  ret void
}
