// seed 6343 on gpu-tuned2: wrong result, where the driver lost an addition.
// case: {"options": "-w -cl-std=CL3.0", "size": [2], "group": [2], "offset": [0], "stretch": 1}
// case: {"arguments": ["results"]}
// case: {"digests": {"results": "578141dfbf53f8cd"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global uint* results) {
  int x = 0;
  int item = 0;
  uint a = 0;
  uchar4 c = 0;
  uint digest = 0;
  x = ((int)get_global_id(0));
  item = x;
  a = ((uint)((int)get_local_id(0)));
  c.s23 = (((uchar2)(((uchar)(1)), ((uchar)a))) * (((uchar2)(7)) + ((uchar2)(((uchar)a)))));
  digest = ((uint)c.s2);
  digest = (digest + ((uint)c.s3));
  results[item] = digest;
}
