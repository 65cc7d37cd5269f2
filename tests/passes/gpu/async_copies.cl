// RUN: %opencl %s > %t.ll
// DEFINE: %{run} = %gpu %usual -disjoint-buffers -local-size=32,1,1 -last-stage=optimize %t.ll
// DEFINE: %{copy} = weft-opt -passes=async-copies
// RUN: %{run} -kernel=apart | %{copy} | FileCheck %s --check-prefix=APART
// RUN: %{run} -kernel=overwritten | %{copy} | FileCheck %s --check-prefix=ORDERED
// RUN: %{run} -kernel=read_back | %{copy} | FileCheck %s --check-prefix=READ

// APART:      cp.async.ca.shared.global.16
// APART-NOT:  wait
// APART:      cp.async.ca.shared.global.16
// APART:      cp.async.wait.all
// APART-NEXT: bar.warp.sync
kernel void apart(global const float4* x, global float4* y) {
  local float4 tile[64];
  int id = get_local_id(0);
  tile[id] = x[id];
  tile[id + 32] = x[id + 100];
  barrier(CLK_LOCAL_MEM_FENCE);
  y[id] = tile[63 - 2 * id];
}

// ORDERED: cp.async.ca.shared.global.4
// ORDERED: cp.async.wait.all
// ORDERED: cp.async.ca.shared.global.4
// ORDERED: cp.async.wait.all
kernel void overwritten(global const int* x, global int* y, int shift) {
  local int tile[64];
  int id = get_local_id(0);
  tile[id] = x[id];
  tile[id + shift] = x[id + 100];
  barrier(CLK_LOCAL_MEM_FENCE);
  y[id] = tile[31 - id];
}

// READ:      cp.async.ca.shared.global.4
// READ:      cp.async.wait.all
// READ-NEXT: load i32, ptr addrspace(3)
kernel void read_back(global const int* x, global int* y, int shift) {
  local int tile[64];
  int id = get_local_id(0);
  tile[id] = x[id];
  y[id] = tile[id + shift];
}
