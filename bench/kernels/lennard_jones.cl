// Forces between atoms and those on their lists of neighbours.
kernel void run(global const float4* position, global const int* neighbours, global float4* force,
                int count, float cutoff) {
  uint atom = get_global_id(0), atoms = get_global_size(0);
  float4 here = position[atom], sum = 0;
  for (int j = 0; j < count; j++) {
    float4 d = here - position[neighbours[j * atoms + atom]];
    float square = d.x * d.x + d.y * d.y + d.z * d.z + 0.5f;
    if (square < cutoff) {
      float inverse = 1 / square, sixth = inverse * inverse * inverse;
      sum.xyz += d.xyz * (inverse * sixth * (1.5f * sixth - 2));
    }
  }
  force[atom] = sum;
}
