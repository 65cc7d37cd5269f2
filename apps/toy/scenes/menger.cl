// A Menger sponge in glazed porcelain, without shadows
#include "march.h"

#ifndef SHADOWS
#define SHADOWS 0
#endif

#define FLOOR -1.0f

// The distance to the sponge (x), and which round of drilling made the nearest face (y).
float2 sponge(float3 p) {
  const float3 outside = fabs(p) - 1;
  float2 nearest = (float2)(length(fmax(outside, 0.0f)) +
                                fmin(fmax(outside.x, fmax(outside.y, outside.z)), 0.0f), 0);
  float cell = 2;
  for (int level = 1; level <= 4; ++level) {
    // A point is in a tunnel when two of its coordinates lie in the middle third of their cell.
    const float3 q = fabs(p - cell * rint(p / cell));
    const float median = fmax(fmin(q.x, q.y), fmin(fmax(q.x, q.y), q.z));
    const float tunnel = cell / 6 - median;
    if (tunnel > nearest.x) {
      nearest = (float2)(tunnel, level);
    }
    cell /= 3;
  }
  return nearest;
}

float field(float3 p, float time) { return fmin(sponge(p).x, p.y - FLOOR); }

float3 paint(float level) {
  if (SHADOWS) {
    return mix((float3)(0.8f, 0.55f, 0.33f), (float3)(0.75f, 0.16f, 0.05f), saturate(0.6f * level));
  }
  return level == 0   ? (float3)(0.85f, 0.83f, 0.78f)
         : level == 1 ? (float3)(0.9f, 0.42f, 0.06f)
                      : (float3)(0.02f, 0.16f, 0.55f);
}

float3 sky(Ray ray) {
  const float3 horizon = SHADOWS ? (float3)(0.95f, 0.42f, 0.22f) : (float3)(0.1f, 0.16f, 0.3f);
  const float3 zenith = SHADOWS ? (float3)(0.04f, 0.08f, 0.25f) : (float3)(0.01f, 0.02f, 0.06f);
  return mix(zenith, horizon, exp(-9 * fmax(ray.direction.y, 0.0f)));
}

float3 radiance(float2 screen, float time) {
  const float reach = 40;
  const float3 eye = SHADOWS ? orbiting(0.55f + 0.3f * time, 4.7f, 0.35f)
                             : orbiting(0.65f + 0.3f * time, 4.2f, 2.3f);
  const Ray ray = look(eye, (float3)(0, -0.15f, 0), 2.5f, screen);
  const Lights evening = {normalize((float3)(0.9f, 0.42f, 0.2f)), (float3)(3, 1.9f, 1.0f),
                          (float3)(0.14f, 0.2f, 0.42f), (float3)(0.22f, 0.1f, 0.07f)};
  const Lights studio = {normalize((float3)(-0.15f, 0.8f, 0.6f)), (float3)(1.3f, 1.2f, 1.05f),
                         (float3)(0.3f, 0.38f, 0.55f), (float3)(0.2f, 0.16f, 0.18f)};
  const Lights lights = SHADOWS ? evening : studio;

  const float t = march(ray, 2, reach, time);
  if (t >= reach) {
    return sky(ray);
  }
  const float3 p = along(ray, t);
  const float3 normal = normal_at(p, 0.001f, time);
  const float2 nearest = sponge(p - 0.001f * normal);
  const bool is_floor = p.y - FLOOR < nearest.x;
  const float3 ground = SHADOWS ? (float3)(0.36f, 0.22f, 0.15f) : (float3)(0.03f, 0.06f, 0.13f);
  const float open = openness(p, normal, is_floor ? 1.0f : 0.3f, time);
  const float sunlit =
      SHADOWS ? sunlight(p + 0.004f * normal, lights.towards_sun, 28, time) : sqrt(open);
  const float3 light = shade(lights, ray, normal, is_floor ? ground : paint(nearest.y),
                             is_floor ? 0 : 0.4f, sunlit, 0.15f + 0.85f * open);
  return mix(light, sky(ray), smoothstep(5.0f, 30.0f, t));
}
