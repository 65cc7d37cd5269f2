// Hillis and Steele's prefix sum within each group.
kernel void run(global const int* x, global int* out) {
  local int part[256];
  int i = get_local_id(0);
  part[i] = x[get_global_id(0)];
  for (int span = 1; span < 256; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int before = i >= span ? part[i - span] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    part[i] += before;
  }
  out[get_global_id(0)] = part[i];
}
