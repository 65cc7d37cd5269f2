// seed 4592 on avx512-tuned4: wrong result, where a dividend wraps round within a gang.
// case: {"options": "-w", "size": [17], "group": null, "offset": [0], "stretch": 1}
// case: {"arguments": ["out_uchar", "in_uchar"]}
// case: {"digests": {"out_uchar": "7e0ebfbe45e51f09"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global uchar* out_uchar, global const uchar* in_uchar) {
  uint x = 0;
  uint item = 0;
  x = ((uint)get_global_id(0));
  item = x;
  out_uchar[item] = in_uchar[(((uint)((ushort)(x + 65534u))) % 4080u)];
}
