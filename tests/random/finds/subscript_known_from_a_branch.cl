// The inliner drops a remainder inside a subscript, as the branch shows its operand to be zero.
// case: {"options": "-w", "size": [1], "group": [1], "offset": [0], "stretch": 1}
// case: {"arguments": ["in_uint", "in_float", "out_float", "vectors_double16", "out_uchar", "in_uchar", "results", 3, 109]}
// case: {"digests": {"out_float": "7461e778f5f8d5df", "vectors_double16": "7a7345cd874ae662", "out_uchar": "03bcbebddd5e0e97", "results": "b135562347c93a28"}}
#pragma OPENCL FP_CONTRACT OFF
static uint helper0(uint helper0_a, uint helper0_b, float4 helper0_c, float helper0_d, uint4 helper0_e, uint helper0_f, global const uint* helper0_from, private uint* helper0_to, uint items, uint stride, uint item, global float* out_float, global const float* in_float, uint lid, uint y, global double16* vectors_double16, global uchar* out_uchar, global const uchar* in_uchar, uint members, global uint* results) {
  if ((item != 0u)) {
  } else {
    vectors_double16[1u][1u] = vectors_double16[1u][((item % 4u) * 4u)];
  }
  return helper0_a;
}
static uint helper1(uint helper1_a, uint helper1_b, float4 helper1_c, float helper1_d, uint4 helper1_e, uint helper1_f, global const uint* helper1_from, private uint* helper1_to, global const float* in_float, uint items, uint stride, uint y, global const uint* in_uint, uint lid, uint item, global float* out_float, global double16* vectors_double16, global uchar* out_uchar, global const uchar* in_uchar, uint members, global uint* results, int limit, uint group) {
  uint answer = 0;
  answer = helper0(1u, 1u, ((float4)(1.0f)), 1.0f, ((uint4)(1u)), 1u, &in_uint[1u], &helper1_to[1u], items, stride, item, out_float, in_float, lid, y, vectors_double16, out_uchar, in_uchar, members, results);
  return helper1_a;
}
kernel void k(global const uint* in_uint, global const float* in_float, global float* out_float, global double16* vectors_double16, global uchar* out_uchar, global const uchar* in_uchar, global uint* results, uint stride, int limit) {
  private uint scratch[8];
  uint item;
  uint answer;
  uint items;
  uint y;
  uint lid;
  uint members;
  uint group;
  item = ((uint)get_global_size(0));
  answer = helper1(1u, 1u, ((float4)(2.125f)), 1.0f, ((uint4)(4294967295u)), 2848428403u, &in_uint[1u], &scratch[1u], in_float, items, stride, y, in_uint, lid, item, out_float, vectors_double16, out_uchar, in_uchar, members, results, limit, group);
}
