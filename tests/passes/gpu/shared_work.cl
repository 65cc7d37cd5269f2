// RUN: %opencl %s > %t.ll
// RUN: %gpu %usual -last-stage=optimize -kernel=tile %t.ll | FileCheck %s --check-prefix=TILE
// RUN: %gpu %usual -last-stage=simplify -kernel=either_way %t.ll | FileCheck %s --check-prefix=HOISTED

// The counter is an int and its step a size_t. All four loads are in flight together, and the
// stores go to constant distances from one another.
// TILE-NOT:     phi
// TILE-COUNT-3: load float, ptr addrspace(1)
// TILE:         getelementptr i8, ptr addrspace(3) %{{.*}}, i64 {{272|544}}
// TILE:         load float, ptr addrspace(1)
// TILE-NOT:     phi
// TILE:         barrier
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void tile(global float* x) {
  local float rows[16][17];
  for (int i = get_local_id(0); i < 256; i += get_local_size(0)) rows[i / 16][i % 16] = x[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_local_id(0)] = rows[x[0] > 0][get_local_id(0) % 16];
}

// What both ways load is loaded before they part.
// HOISTED-COUNT-2: load i32
// HOISTED:         br i1
// HOISTED-NOT:     load i32
kernel void either_way(global const int* node, global float* x) {
  if (node[1] > 0) {
    int first = node[0];
    x[first] = 1;
  } else {
    int left = node[0];
    x[left + 1] *= x[0];
  }
}
