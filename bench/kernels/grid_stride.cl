// A sum of squares in which each work-item strides over the whole array.
kernel void run(global const float* x, global float* partial, uint n) {
  float sum = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) sum += x[i] * x[i];
  partial[get_global_id(0)] = sum;
}
