// A transposed matrix times a vector, with one work-item walking down each column.
kernel void run(global float* a, global float* x, global float* y, int n) {
  int j = get_global_id(0);
  if (j < n) {
    y[j] = 0;
    for (int i = 0; i < n; i++) y[j] += a[i * n + j] * x[i];
  }
}
