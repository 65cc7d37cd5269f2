// seed 4592 on gpu-tuned1: wrong result, where the driver inverted a test.
// case: {"options": "-w", "size": [2], "group": null, "offset": [0], "stretch": 1}
// case: {"arguments": ["out_uchar"]}
// case: {"digests": {"out_uchar": "2c0658efa069e143"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global uchar* out_uchar) {
  uint x = 0;
  uint item = 0;
  int i0 = 0;
  x = ((uint)get_global_id(0));
  item = x;
  i0 = 0;
  do {
    out_uchar[item] = out_uchar[(((255u * 2u) + (item ^ 5u)) + 3u)];
    out_uchar[(((255u * 2u) + (item ^ 5u)) + 3u)] = ((uchar)(1));
  } while (i0 = (i0 + 1), (i0 < ((int)((x * 16u) % 6u))));
}
