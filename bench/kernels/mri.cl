// Sums the samples of a magnetic-resonance scan into each voxel.
typedef struct {
  float x, y, z, magnitude;
} Sample;

kernel void run(constant Sample* samples, global const float* x, global const float* y,
                global const float* z, global float2* out, int count) {
  int i = get_global_id(0);
  float real = 0, imaginary = 0;
  for (int k = 0; k < count; k++) {
    float phase = 2 * M_PI_F * (samples[k].x * x[i] + samples[k].y * y[i] + samples[k].z * z[i]);
    real += samples[k].magnitude * cos(phase);
    imaginary += samples[k].magnitude * sin(phase);
  }
  out[i] = (float2)(real, imaginary);
}
