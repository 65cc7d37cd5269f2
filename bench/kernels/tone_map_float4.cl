// Compresses bright pixels and applies a gamma curve.
kernel void run(global const float4* in, global uchar4* out, float gamma) {
  size_t i = get_global_id(0);
  float4 pixel = in[i];
  float luminance = dot(pixel.xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
  pixel.xyz = pow(pixel.xyz / (1 + luminance), (float3)(1 / gamma));
  out[i] = convert_uchar4_sat(255 * pixel + 0.5f);
}
