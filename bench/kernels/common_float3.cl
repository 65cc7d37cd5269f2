// Common functions on packed triples.
kernel void run(global const float* x, global const float* y, global float* out) {
  size_t i = get_global_id(0);
  float3 v = vload3(i, x);
  vstore3(mix(max(v, y[i]), smoothstep(-1.0f, 1.0f, v), 0.25f) + step(y[i], v), i, out);
}
