// RUN: %opencl %s > %t.ll
// DEFINE: %{ids} = weft-opt '-passes=%body' %usual %t.ll
// RUN: %{ids} -kernel=apart -local-size=8,1,1 | FileCheck %s --check-prefix=FUSED
// RUN: %{ids} -kernel=apart -local-size=10,1,1 | FileCheck %s --check-prefix=GROUPS
// RUN: %{ids} -kernel=together -local-size=8,1,1 | FileCheck %s --check-prefix=GROUPS

// FUSED:     define
// FUSED-NOT: call
// FUSED:     lshr i32 %id0, 3
// GROUPS:    call {{.*}} @__weft_group_id
kernel void apart(global int* out) { out[get_global_id(0)] = get_group_id(0); }

kernel void together(global int* out) {
  out[get_global_id(0)] = get_group_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
}
