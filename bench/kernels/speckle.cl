// The diffusion coefficient of speckle-reducing smoothing, with a flat index split by division.
kernel void run(global const float* image, global float* coefficient, int width, int height,
                float speckle) {
  int i = get_global_id(0);
  if (i >= width * height) return;
  int x = i % width, y = i / width;
  float here = image[i];
  float north = image[(y == 0 ? y : y - 1) * width + x] - here;
  float south = image[(y == height - 1 ? y : y + 1) * width + x] - here;
  float west = image[y * width + (x == 0 ? x : x - 1)] - here;
  float east = image[y * width + (x == width - 1 ? x : x + 1)] - here;
  float gradient = (north * north + south * south + west * west + east * east) / (here * here);
  float laplacian = (north + south + west + east) / here;
  float mean = 1 + 0.25f * laplacian;
  float variation = (0.5f * gradient - laplacian * laplacian / 16) / (mean * mean);
  float c = 1 / (1 + (variation - speckle) / (speckle * (1 + speckle)));
  if (c < 0) c = 0;
  else if (c > 1) c = 1;
  coefficient[i] = c;
}
