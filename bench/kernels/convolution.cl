// A layer of three by three filters over padded planes, followed by a rectifier.
kernel void run(global const float* in, global const float* weights, global float* out, int n,
                int channels) {
  int x = get_global_id(0), y = get_global_id(1), filter = get_global_id(2);
  float sum = 0;
  for (int c = 0; c < channels; c++)
    for (int dy = 0; dy < 3; dy++)
      for (int dx = 0; dx < 3; dx++)
        sum += in[(c * (n + 2) + y + dy) * (n + 2) + x + dx] *
               weights[((filter * channels + c) * 3 + dy) * 3 + dx];
  out[(filter * n + y) * n + x] = fmax(sum, 0.0f);
}
