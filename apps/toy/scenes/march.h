// Ray marching through a distance field.
#include "stage.h"

// The scene defines this: at most the distance from p to the nearest surface.
float field(float3 p, float time);

// How far the ray travels before it meets a surface. A ray that meets none returns `reach`.
float march(Ray ray, float start, float reach, float time) {
  float t = start;
  for (int step = 0; step < 160 && t < reach; ++step) {
    const float gap = field(along(ray, t), time);
    t += gap;
    if (gap < 0.0002f * t) {
      break;
    }
  }
  return fmin(t, reach);
}

// The field's slope, from the corners of a tetrahedron of the given size.
float3 normal_at(float3 p, float size, float time) {
  float3 slope = 0;
  for (int corner = 0; corner < 4; ++corner) {
    const float x = corner & 1 ? 1 : -1;
    const float y = corner & 2 ? 1 : -1;
    const float3 offset = (float3)(x, y, x * y);
    slope += offset * field(p + size * offset, time);
  }
  return normalize(slope);
}

// How much of the sun p sees: a ray that passes close to a surface lies in the penumbra.
float sunlight(float3 p, float3 towards_sun, float sharpness, float time) {
  float visible = 1;
  float t = 0.02f;
  for (int step = 0; step < 56 && t < 6 && visible > 0; ++step) {
    const float gap = field(p + t * towards_sun, time);
    visible = fmin(visible, sharpness * gap / t);
    t += clamp(gap, 0.01f, 0.25f);
  }
  return smoothstep(0.0f, 1.0f, visible);
}

// How much of the sky p sees, judged by the room above it within `radius`.
float openness(float3 p, float3 normal, float radius, float time) {
  float room = 0;
  for (int probe = 1; probe <= 5; ++probe) {
    const float height = radius * probe * probe / 25;
    room += saturate(field(p + height * normal, time) / height);
  }
  return room * room / 25;
}
