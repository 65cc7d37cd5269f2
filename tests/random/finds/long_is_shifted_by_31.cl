// A known row of an image gives a shift of its pitch by 31, which NVIDIA's assembler negated.
// case: {"options": "-w -cl-std=CL3.0", "size": [2], "group": [2], "offset": [0], "stretch": 1}
// case: {"arguments": ["in_image_uchar", "vectors_uint16", "out_uint", 2]}
// case: {"digests": {"vectors_uint16": "e54e11f7426198a1", "out_uint": "04975cc76a61d31f"}}
#pragma OPENCL FP_CONTRACT OFF
constant sampler_t CLAMP = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
__attribute__((intel_reqd_sub_group_size(32)))
kernel void k(read_only image2d_t in_image_uchar, global uint16* vectors_uint16, global uint* out_uint, uint stride) {
  long x = 0;
  long item = 0;
  uint b = 0;
  x = ((long)((uint)get_global_id(0)));
  item = x;
  b = read_imageui(in_image_uchar, CLAMP, (int2)(1, (((int)(4294967295u % 38u)) - 3))).z;
  switch (((int)item)) {
    case 0: {
      break;
    }
    case 1: {
      vectors_uint16[1L].s6457 = read_imageui(in_image_uchar, (int2)(1, ((int)stride)));
    }
    case 2: {
    }
    case 3: {
    }
  }
  out_uint[item] = b;
}
