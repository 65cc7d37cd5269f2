// A matrix times its own transpose, so that neighbouring work-items read different rows.
kernel void run(global float* a, global float* c, float alpha, int n) {
  int j = get_global_id(0), i = get_global_id(1);
  if (i < n && j < n) {
    c[i * n + j] = 0;
    for (int k = 0; k < n; k++) c[i * n + j] += alpha * a[i * n + k] * a[j * n + k];
  }
}
