// Lanes that have left a loop of compare-and-swap reuse the register that holds its address.
// case: {"options": "-w", "size": [128], "group": [64], "offset": [0], "stretch": 1}
// case: {"arguments": ["in_uint", "counters", "vectors_uint4", "out_uint", 66]}
// case: {"digests": {"counters": "8003c0dec479ec27", "vectors_uint4": "4583a28f96c03db0", "out_uint": "d580db81ef0ef59d"}}
#pragma OPENCL FP_CONTRACT OFF
void add_by_exchange(volatile global uint* cell, uint amount) {
  uint seen = 0, expected;
  do {
    expected = seen;
    seen = atomic_cmpxchg(cell, expected, expected + amount);
  } while (seen != expected);
}
kernel void k(global const uint* in_uint, global uint* counters, global uint4* vectors_uint4, global uint* out_uint, uint limit) {
  local float float_tile[1024];
  ulong x = 0;
  ulong item = 0;
  ulong lid = 0;
  uint c = 0;
  uint a = 0;
  x = ((get_group_id(0) * get_local_size(0)) + get_local_id(0));
  item = x;
  lid = get_local_id(0);
  c = in_uint[1];
  float_tile[lid] = 1.0f;
  add_by_exchange(&counters[0UL], 1u);
  vectors_uint4[item].w = 1u;
  barrier(CLK_LOCAL_MEM_FENCE);
  a = (limit % ((uint)x));
  out_uint[(item ^ 5UL)] = 1u;
  out_uint[(item ^ 5UL)] = (1u < convert_uint_sat(float_tile[((lid % (lid + 1UL)) % x)]) ? convert_uint_sat(float_tile[(item % (get_local_id(0) + 1UL))]) : 1u);
  barrier(CLK_LOCAL_MEM_FENCE);
  float_tile[lid] = ((((uint)convert_short_rte(((float)lid))) != 0u) ? 1.0f : ((((((uint)((float)lid)) != 0u) ? a : in_uint[clamp(1, 0, ((int)item))]) == 0u) ? ((float)c) : 1.0f));
}
