// A square filter over four-byte pixels, clamped at the edges.
kernel void run(global const uchar4* in, constant float* weights, global uchar4* out, int n,
                int radius) {
  int x = get_global_id(0), y = get_global_id(1), k = 0;
  float4 sum = 0;
  for (int dy = -radius; dy <= radius; dy++)
    for (int dx = -radius; dx <= radius; dx++) {
      uchar4 pixel = in[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)];
      sum += weights[k++] * convert_float4(pixel);
    }
  out[y * n + x] = convert_uchar4_sat_rte(sum);
}
