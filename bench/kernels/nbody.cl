// The pull of every body on every other.
kernel void run(global const float4* body, global float4* pull, int n) {
  float3 here = body[get_global_id(0)].xyz, sum = 0;
  for (int j = 0; j < n; j++) {
    float3 d = body[j].xyz - here;
    float inverse = rsqrt(dot(d, d) + 0.01f);
    sum += d * (body[j].w * inverse * inverse * inverse);
  }
  pull[get_global_id(0)] = (float4)(sum / n, 0);
}
