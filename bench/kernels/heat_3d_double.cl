// A seven-point stencil over the inside of a cube.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define AT(x, y, z) ((x) + n * ((y) + n * (z)))
kernel void run(global const double* in, global double* out, int n) {
  int x = get_global_id(0) + 1, y = get_global_id(1) + 1, z = get_global_id(2) + 1;
  if (x < n - 1 && y < n - 1 && z < n - 1)
    out[AT(x, y, z)] = 0.4 * in[AT(x, y, z)] +
                       0.1 * (in[AT(x - 1, y, z)] + in[AT(x + 1, y, z)] + in[AT(x, y - 1, z)] +
                              in[AT(x, y + 1, z)] + in[AT(x, y, z - 1)] + in[AT(x, y, z + 1)]);
}
