// One group for each row: the largest value, then the sum of exponentials, then the shares.
float combine(local float* part, float value, bool largest) {
  int i = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  part[i] = value;
  for (int span = get_local_size(0) / 2; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < span) part[i] = largest ? fmax(part[i], part[i + span]) : part[i] + part[i + span];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return part[0];
}

kernel void run(global const float* in, global float* out, int width) {
  local float part[128];
  int first = get_local_id(0), step = get_local_size(0);
  in += get_group_id(0) * width;
  out += get_group_id(0) * width;
  float largest = -INFINITY, sum = 0;
  for (int i = first; i < width; i += step) largest = fmax(largest, in[i]);
  largest = combine(part, largest, true);
  for (int i = first; i < width; i += step) sum += out[i] = exp(in[i] - largest);
  sum = combine(part, sum, false);
  for (int i = first; i < width; i += step) out[i] /= sum;
}
