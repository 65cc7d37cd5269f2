// seed 1500967 on avx512-quick-flags: wrong result, where half a mask was shifted with its other half.
// case: {"options": "-w -cl-std=CL3.0", "size": [13], "group": null, "offset": [0], "stretch": 1}
// case: {"arguments": ["results"]}
// case: {"digests": {"results": "77e7a54935296070"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global uint* results) {
  private ulong mine[8];
  uint x;
  uint item;
  uint digest;
  x = ((uint)get_global_id(0));
  item = x;
  mine[(x >> 2u)] = 1UL;
  digest = ((uint)mine[1]);
  results[item] = digest;
}
