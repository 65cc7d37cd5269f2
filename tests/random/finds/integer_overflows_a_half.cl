// seed 11014230 on avx2-tuned7: wrong result
// out_half[2] is inf, not 65504.0
// out_half[3] is inf, not 65504.0
// out_half[4] is inf, not 65504.0
// out_half[5] is inf, not 65504.0
// 13 wrong in out_half: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]
// case: {"options": "-w -cl-std=CL3.0", "size": [15], "group": null, "offset": [0], "stretch": 1}
// case: {"arguments": ["out_half"]}
// case: {"digests": {"out_half": "743947aff7a0b18a"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global half* out_half) {
  int x = 0;
  int item = 0;
  int items = 0;
  uint4 d = 0;
  uint b = 0;
  x = ((int)get_global_id(0));
  item = x;
  items = ((int)get_global_size(0));
  d = rotate(((uint4)(1u)), ((uint4)(((uint)items), 1u, 1u, 1u)));
  b = d.s0;
  vstore_half_rtn((((float)b) * ((float)item)), item, out_half);
}
