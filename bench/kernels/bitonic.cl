// Sorts 256 keys in each group.
kernel void run(global const uint* x, global uint* out) {
  local uint keys[256];
  uint i = get_local_id(0);
  keys[i] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint size = 2; size <= 256; size *= 2)
    for (uint span = size / 2; span > 0; span /= 2) {
      uint other = i ^ span;
      if (other > i) {
        uint a = keys[i], b = keys[other];
        if ((a > b) == ((i & size) == 0)) { keys[i] = b; keys[other] = a; }
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  out[get_global_id(0)] = keys[i];
}
