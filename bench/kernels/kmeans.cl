// Assigns each point, stored feature by feature, to its nearest centre.
kernel void run(global const float* features, global const float* centres, global int* nearest,
                int points, int clusters, int dimensions) {
  unsigned int point = get_global_id(0);
  if (point >= points) return;
  float least = FLT_MAX;
  int best = 0;
  for (int c = 0; c < clusters; c++) {
    float distance = 0;
    for (int d = 0; d < dimensions; d++) {
      float gap = features[d * points + point] - centres[c * dimensions + d];
      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      best = c;
    }
  }
  nearest[point] = best;
}
