// seed 7512 on gpu-tuned6: wrong result, where an overflow was folded away.
// case: {"options": "-w", "size": [2, 16], "group": [2, 16], "offset": [0, 0], "stretch": 1}
// case: {"arguments": ["out_half"]}
// case: {"digests": {"out_half": "21b1f489e476cd56"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global half* out_half) {
  uint x = 0;
  uint y = 0;
  uint item = 0;
  uint c = 0;
  x = ((uint)get_global_id(0));
  y = ((uint)get_global_id(1));
  item = ((y * ((uint)get_global_size(0))) + x);
  c = (((uint)get_global_id(1)) << (1u + 2147483628u));
  vstore_half4_rtz(((float4)(1.0f, 1.0f, 1.0f, ((float)c))), item, out_half);
}
