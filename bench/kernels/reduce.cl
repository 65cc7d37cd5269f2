// A tree of sums in local memory.
kernel void run(global const float* x, global float* sums) {
  local float part[256];
  uint i = get_local_id(0);
  part[i] = x[get_global_id(0)];
  for (uint span = get_local_size(0) / 2; span > 0; span >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < span) part[i] += part[i + span];
  }
  if (i == 0) sums[get_group_id(0)] = part[0];
}
