// seed 1582 on avx2-quick: no end, since a phi lost the value from one edge.
// case: {"options": "-w -cl-std=CL3.0", "size": [1], "group": null, "offset": [0]}
// case: {"arguments": ["in_uint", "in_uchar"]}
// case: {"digests": {}}
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global const uint* in_uint, global const uchar* in_uchar) {
  float own[2] = {0};
  uint x = 0;
  uint y = 0;
  uint z = 0;
  uint item = 0;
  uint b = 0;
  int fuel0 = 0;
  x = 0u;
  y = 0u;
  z = 0u;
  item = 0u;
  b = 31u;
  start0: {
    fuel0 = 6;
    if ((convert_uint_sat(own[(item ^ 1u)]) != 0u)) {
      goto label0c;
    }
  }
  label0a: {
  }
  label0b: {
    fuel0 = (fuel0 - 1);
    if ((fuel0 < 0)) {
      goto end0;
    }
    if ((((uchar)in_uint[1610]) != in_uchar[1802])) {
      goto label0a;
    }
  }
  label0c: {
    if (((b & 2u) != 0u)) {
      goto label0b;
    }
  }
  end0: {
  }
}
