// The source of every binary in this folder. It must not change, as they cannot be made again.

typedef struct {
  char tag;
  float4 scale;
} Settings;

constant uint extra[3] = {2, 3, 77};
global uint launches = 10;

kernel void mirror(global uint* data, local uint* tile, Settings settings) {
  const size_t item = get_local_id(0);
  tile[item] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint factor = convert_uint(sqrt(settings.scale.w)) + settings.tag;
  data[get_global_id(0)] = tile[get_local_size(0) - 1 - item] * factor + extra[tile[item] % 3];
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void count(global uint* out) {
  const uint total = work_group_reduce_add(1u);
  if (get_local_id(0) == 0) {
    *out = atomic_add(&launches, total) + total;
  }
}
