// Shears an image with a linear filter.
constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
kernel void run(read_only image2d_t in, global float4* out) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 place = (float2)(0.75f * x + 0.125f * y, 0.875f * y);
  out[y * get_global_size(0) + x] = read_imagef(in, smooth, place);
}
