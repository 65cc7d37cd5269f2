// Two matrices times a vector, with one work-item walking along each row and summing in memory.
kernel void run(global float* a, global float* b, global float* x, global float* y, int n) {
  int i = get_global_id(0);
  if (i < n) {
    y[i] = 0;
    for (int j = 0; j < n; j++) y[i] += (a[i * n + j] + 2 * b[i * n + j]) * x[j];
  }
}
