// Two streams in and one out.
kernel void run(global const float* x, global const float* y, global float* out, float a, int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = a * x[i] + y[i];
}
