// A row of byte weights, scaled in blocks of 32, times a vector, for each group.
kernel void run(global const char4* weights, global const float* scales, global const float4* x,
                global float* y, int width) {
  local float part[32];
  int i = get_local_id(0), row = get_group_id(0), quads = width / 4;
  float sum = 0;
  for (int k = i; k < quads; k += 32)
    sum += scales[(row * quads + k) / 8] * dot(convert_float4(weights[row * quads + k]), x[k]);
  part[i] = sum;
  for (int span = 16; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < span) part[i] += part[i + span];
  }
  if (i == 0) y[row] = part[0];
}
