// One work-item for each row of a triangular result, so that the work is uneven.
kernel void run(global const float* data, global float* result, int variables, int samples) {
  int first = get_global_id(0);
  for (int second = first; second < variables; second++) {
    float sum = 0;
    for (int i = 0; i < samples; i++)
      sum += data[i * variables + first] * data[i * variables + second];
    result[first * variables + second] = result[second * variables + first] = sum;
  }
}
