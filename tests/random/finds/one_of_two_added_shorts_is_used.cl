// seed 1026 on gpu-quick: wrong result, where the driver lost an addition.
// case: {"options": "-w -cl-std=CL3.0", "size": [1], "group": [1], "offset": [0], "stretch": 1}
// case: {"arguments": ["in_ushort", "results", 1]}
// case: {"digests": {"results": "08801fd6136314da"}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global const ushort* in_ushort, global uint* results, int stride) {
  ushort3 f = 0;
  uint digest = 0;
  f = (vload3(355, in_ushort) + ((ushort3)(2)));
  switch (((uint)stride)) {
    default: {
      f.s21 = ((ushort2)(1));
    }
    case 0: {
    }
    case 1: {
    }
    case 5: {
    }
  }
  digest = ((uint)f.s1);
  results[1L] = digest;
}
