// seed 30342 on avx512-quick: wrong result, where a masked store of one byte wrote four.
// case: {"options": "-w", "size": [4], "group": [4], "offset": [0], "stretch": 1}
// case: {"arguments": ["out_uchar", "in_uchar"]}
// case: {"digests": {"out_uchar": "3f8d20452b11b398"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global uchar* out_uchar, global const uchar* in_uchar) {
  local uint tile[1024];
  ulong x = 0;
  ulong item = 0;
  ulong lid = 0;
  x = get_local_id(0);
  item = x;
  lid = get_local_id(0);
  out_uchar[(item * 16UL)] = ((uchar)clamp(((int)(((uint)((int)((uchar)item))) * ((uint)in_uchar[1UL]))), 0, 255));
  tile[lid] = 1u;
}
