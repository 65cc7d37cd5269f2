// Prices European call options.
float normal(float x) { return 0.5f * erfc(-x * M_SQRT1_2_F); }
kernel void run(global const float* spot, global const float* strike, global const float* years,
                global float* call, float rate, float sigma) {
  size_t i = get_global_id(0);
  float spread = sigma * sqrt(years[i]);
  float d = (log(spot[i] / strike[i]) + (rate + 0.5f * sigma * sigma) * years[i]) / spread;
  call[i] = spot[i] * normal(d) - strike[i] * exp(-rate * years[i]) * normal(d - spread);
}
