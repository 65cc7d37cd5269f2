// Mixes 64-bit nonces, and counts the rare ones that fall under a target.
kernel void run(global uint* found, ulong seed, ulong target) {
  ulong state = seed + get_global_id(0);
  for (int round = 0; round < 24; round++) {
    state = (state ^ state >> 31) * 0x9e3779b97f4a7c15ul;
    state += rotate(state, 23ul) ^ seed;
  }
  if (state < target) atomic_inc(&found[state % 16]);
}
