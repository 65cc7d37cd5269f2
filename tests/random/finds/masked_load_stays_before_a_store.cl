// seed 32637 on avx512-quick-flags: wrong result, where a masked load moved past a store.
// case: {"options": "-w", "size": [1], "group": [1], "offset": [0], "stretch": 1}
// case: {"arguments": ["out_uint", "results"]}
// case: {"digests": {"out_uint": "3532dc77af09d799", "results": "8d2399549472c80f"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global uint* out_uint, global uint* results) {
  ulong x = 0;
  ulong item = 0;
  uint3 c = 0;
  uint digest = 0;
  x = get_global_id(0);
  item = x;
  c = ((uint3)(1u, out_uint[item], 3u));
  out_uint[0UL] = 0u;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  digest = c.s1;
  results[0UL] = digest;
}
