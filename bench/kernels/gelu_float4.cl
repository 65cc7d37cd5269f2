// Adds a bias and applies the usual approximation of the Gaussian error linear unit.
kernel void run(global const float4* in, global const float4* bias, global float4* out, int width) {
  int i = get_global_id(0);
  float4 x = in[i] + bias[i % width];
  out[i] = 0.5f * x * (1 + tanh(0.7978846f * (x + 0.044715f * x * x * x)));
}
