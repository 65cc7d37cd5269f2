// Reads memory in the widest vectors, eight to a work-item.
kernel void run(global const float16* in, global float* out) {
  int i = get_group_id(0) * get_local_size(0) * 8 + get_local_id(0);
  float16 sum = 0;
  for (int k = 0; k < 8; k++) sum += in[i + k * get_local_size(0)];
  float8 eight = sum.lo + sum.hi;
  float4 four = eight.lo + eight.hi;
  out[get_global_id(0)] = four.x + four.y + four.z + four.w;
}
