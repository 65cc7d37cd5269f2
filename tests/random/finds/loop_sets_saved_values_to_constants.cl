// seed 26009697 on sse4-tuned1: clEnqueueNDRangeKernel returned -5
// case: {"options": "-w", "size": [2], "group": [2], "offset": [0], "stretch": 1}
// case: {"arguments": ["in_half", "results"]}
// case: {"digests": {"results": "d100d86dbb703170"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global const half* in_half, global uint* results) {
  uint x = 0;
  uint item = 0;
  uint4 c = 0;
  int16 d = 0;
  uint i1 = 0;
  uint digest = 0;
  x = ((uint)get_global_id(0));
  item = x;
  c = ((uint4)(4294967295u, 1u, 1u, convert_uint_sat(vload_half(0, in_half + 1496))));
  d = ((item == 0u) ? ((int16)(1)) : convert_int16_sat(vload_half16(0, in_half + 848)));
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  for (i1 = 0u; (1u < c.s3); i1 = 1u) {
    d = ((int16)(-31));
  }
  digest = ((uint)d.s0);
  digest = (digest + ((uint)d.s1));
  digest = (digest + ((uint)d.s2));
  digest = (digest + ((uint)d.s3));
  digest = (digest + ((uint)d.s4));
  digest = (digest + ((uint)d.s5));
  digest = (digest + ((uint)d.s6));
  digest = (digest + ((uint)d.s7));
  digest = (digest + ((uint)d.s8));
  digest = (digest + ((uint)d.s9));
  digest = (digest + ((uint)d.sa));
  digest = (digest + ((uint)d.sb));
  digest = (digest + ((uint)d.sc));
  digest = (digest + ((uint)d.sd));
  digest = (digest + ((uint)d.se));
  digest = (digest + ((uint)d.sf));
  results[item] = digest;
}
