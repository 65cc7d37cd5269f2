// seed 1155 on avx512-tuned2: LLVM could not select a shuffle of integers that were loaded as floats.
// case: {"options": "-w", "size": [12], "group": null, "offset": [0]}
// case: {"arguments": ["out_uint", "table"]}
// case: {"digests": {"out_uint": "b5294a2164570be2"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global uint* out_uint, constant uint* table) {
  long x = 0;
  long item = 0;
  x = ((long)get_global_id(0));
  item = x;
  out_uint[(item * 4L)] = table[(x * x)];
}
