// Draws a band of the Mandelbrot set or of a Julia set, one pixel a work-item.
//
// The host defines DOUBLE, PERTURBATION, JULIA and COLOURED as 0 or 1, SAMPLES as the samples along
// a pixel's side, and COLOURS as the length of the palette.

#if DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 point;
#else
typedef float real;
typedef float2 point;
#endif

// Smooth colouring needs an orbit followed until the constant no longer matters.
#define ESCAPE_NORM (COLOURED ? 65536 : 4)

typedef struct {
  uint steps;
  float norm;  // |z|^2 after those steps.
} Escape;

Escape iterate(point z, point c, uint limit) {
  uint steps = 0;
  point squares = z * z;
  while (steps < limit && squares.x + squares.y <= ESCAPE_NORM) {
    z = (point)(squares.x - squares.y + c.x, 2 * z.x * z.y + c.y);
    squares = z * z;
    ++steps;
  }
  return (Escape){steps, (float)(squares.x + squares.y)};
}

real norm(point z) { return z.x * z.x + z.y * z.y; }

// Follows only the difference from a reference orbit Z, which the host computed to full precision:
// with z = Z + delta, a step takes delta to (2Z + delta) delta + delta_c.
//
// When z comes closer to zero than to Z, that sum would lose its digits. The point then changes
// over to the start of an orbit that begins at zero, as it does when its reference runs out.
// `marks` holds the last index of the first orbit, and the first and last of that second one.
Escape perturb(point delta, point delta_c, uint limit, global const point* orbits, uint4 marks) {
  uint at = 0;
  uint last = marks.x;
  uint steps = 0;
  point reference = orbits[0];
  point z = reference + delta;
  while (steps < limit && norm(z) <= ESCAPE_NORM) {
    // Squares would underflow in a deep zoom.
    if (at == last || fabs(z.x) + fabs(z.y) < fabs(delta.x) + fabs(delta.y)) {
      delta = z;
      reference = 0;
      at = marks.y;
      last = marks.z;
    }
    const point sum = 2 * reference + delta;
    delta = (point)(sum.x * delta.x - sum.y * delta.y, sum.x * delta.y + sum.y * delta.x) + delta_c;
    reference = orbits[++at];
    z = reference + delta;
    ++steps;
  }
  return (Escape){steps, (float)norm(z)};
}

// The colour in linear light, from a step count made continuous by how far the orbit overshot.
float3 colour(Escape escape, global const float* palette, float density) {
  if (escape.norm <= ESCAPE_NORM) {
    return 0;
  }
  const float steps = fmax(escape.steps + 2 - log2(log2(escape.norm)), 0.0f);
  const float cycles = 0.125f * density * sqrt(steps);
  return vload3((uint)((cycles - floor(cycles)) * COLOURS) % COLOURS, palette);
}

// `columns` and `rows` hold the samples' coordinates: under perturbation, relative to the centre.
kernel void draw(global uchar* band, uint first_row, global const real* columns,
                 global const real* rows, uint limit, global const point* orbits, uint4 marks,
                 global const float* palette, float density) {
  const size_t x = get_global_id(0);
  const size_t y = get_global_id(1) + first_row;
  const size_t pixel = get_global_id(1) * get_global_size(0) + x;

  ulong steps = 0;
  float3 light = 0;
  for (uint sample = 0; sample < SAMPLES * SAMPLES; ++sample) {
    const point p = (point)(columns[x * SAMPLES + sample % SAMPLES],
                            rows[y * SAMPLES + sample / SAMPLES]);
    const point zero = 0;
#if PERTURBATION
    const Escape escape = perturb(JULIA ? p : zero, JULIA ? zero : p, limit, orbits, marks);
#else
    // Without perturbation, `orbits` holds only the constant of a Julia set.
    const Escape escape = iterate(JULIA ? p : zero, JULIA ? orbits[0] : p, limit);
#endif
    steps += escape.steps;
    if (COLOURED) {
      light += colour(escape, palette, density);
    }
  }

  if (COLOURED) {
    const float3 encoded = powr(light / (SAMPLES * SAMPLES), 1 / 2.2f);
    vstore3(convert_uchar3_sat(255 * encoded + 0.5f), pixel, band);
  } else {
    band[pixel] = steps * 255 / ((ulong)limit * SAMPLES * SAMPLES);
  }
}
