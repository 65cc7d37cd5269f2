// A 512-point Stockham transform in local memory.
kernel void run(global const float2* in, global float2* out) {
  local float2 data[512];
  int i = get_local_id(0), base = get_group_id(0) * 512;
  data[i] = in[base + i];
  data[i + 256] = in[base + i + 256];
  for (int span = 1; span < 512; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int k = i & (span - 1);
    float c, s = sincos(-M_PI_F * k / span, &c);
    float2 a = data[i], v = data[i + 256], t = (float2)(c * v.x - s * v.y, s * v.x + c * v.y);
    barrier(CLK_LOCAL_MEM_FENCE);
    data[2 * i - k] = a + t;
    data[2 * i - k + span] = a - t;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[base + i] = data[i];
  out[base + i + 256] = data[i + 256];
}
