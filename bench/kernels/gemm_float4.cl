// A matrix product in which each work-item keeps four rows of four results in registers.
kernel void run(global const float4* a, global const float4* b, global float4* c, int n) {
  int column = get_global_id(0), row = 4 * get_global_id(1), pitch = n / 4;
  float4 sum[4] = {0, 0, 0, 0};
  for (int k = 0; k < pitch; k++) {
    global const float4* right = b + 4 * k * pitch + column;
    for (int r = 0; r < 4; r++) {
      float4 left = a[(row + r) * pitch + k];
      sum[r] += left.x * right[0] + left.y * right[pitch] + left.z * right[2 * pitch] +
                left.w * right[3 * pitch];
    }
  }
  for (int r = 0; r < 4; r++) c[(row + r) * pitch + column] = sum[r];
}
