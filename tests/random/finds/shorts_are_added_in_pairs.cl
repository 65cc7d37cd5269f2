// seed 1409 on gpu-quick: wrong result, where the driver lost two additions.
// case: {"options": "-w", "size": [1], "group": [1], "offset": [0], "stretch": 1}
// case: {"arguments": ["in_ushort", "results"]}
// case: {"digests": {"results": "737a7a894e8bb342"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global const ushort* in_ushort, global uint* results) {
  ushort16 c = 0;
  uint digest = 0;
  c = vload16(1, in_ushort);
  c = (((ushort16)(1)) + c);
  digest = ((uint)c.s0);
  digest = (digest + ((uint)c.sf));
  results[0] = digest;
}
