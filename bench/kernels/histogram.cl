// Counts bytes with atomics in local memory.
kernel void run(global const uchar* x, global uint* counts) {
  local uint bins[256];
  uint i = get_local_id(0);
  bins[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint k = 0; k < 32; k++) atomic_inc(&bins[x[(get_group_id(0) * 32 + k) * 256 + i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  counts[get_global_id(0)] = bins[i];
}
