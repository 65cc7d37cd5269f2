// The potential of charges within a cutoff, on a plane. Atoms are staged through local memory.
kernel void run(global const float4* atoms, global float* potential, int count, float spacing) {
  local float4 staged[128];
  int i = get_local_id(1) * 16 + get_local_id(0);
  float x = spacing * get_global_id(0), y = spacing * get_global_id(1), sum = 0;
  for (int first = 0; first < count; first += 128) {
    staged[i] = atoms[first + i];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < 128; k++) {
      float dx = staged[k].x - x, dy = staged[k].y - y, dz = staged[k].z + 0.1f;
      float square = dx * dx + dy * dy + dz * dz;
      if (square < 1) sum += staged[k].w / sqrt(square) * (1 - square) * (1 - square);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  potential[get_global_id(1) * get_global_size(0) + get_global_id(0)] = sum;
}
