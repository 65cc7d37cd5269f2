// A slice of a quaternion Julia set in jade; each orbit stops as soon as it escapes
#include "march.h"

#ifndef EARLY_EXIT
#define EARLY_EXIT 1
#endif

#define BOUND 1.6f

// The estimated distance to the set (x), and how close the orbit came to zero (y).
float2 estimate(float3 p, float time) {
  const float4 c = (EARLY_EXIT ? (float4)(-0.45f, 0.5f, 0.3f, -0.15f)
                               : (float4)(-0.2f, 0.72f, 0.1f, 0.18f)) +
                   0.08f * sin(time * (float4)(0.5f, 0.7f, 0.9f, 0.4f));
  float4 z = (float4)(p, 0);
  float norm = dot(z, z);
  float slope_norm = 1;
  float closest = norm;
  for (int step = 0; step < 9; ++step) {
    const bool escaped = norm > 256;
    if (EARLY_EXIT && escaped) {
      break;
    }
    const float4 next = (float4)(z.x * z.x - dot(z.yzw, z.yzw), 2 * z.x * z.yzw) + c;
    slope_norm = escaped ? slope_norm : 4 * norm * slope_norm;
    z = escaped ? z : next;
    norm = dot(z, z);
    closest = fmin(closest, norm);
  }
  // Holding the surface a little off the set smooths away detail finer than a pixel.
  const float gap = 0.25f * sqrt(norm / slope_norm) * log(fmax(norm, 1.0f));
  return (float2)(gap - 0.004f, sqrt(closest));
}

float field(float3 p, float time) { return fmin(estimate(p, time).x, 0.3f); }

float3 stone(float closest) {
  const float3 deep = EARLY_EXIT ? (float3)(0.01f, 0.28f, 0.2f) : (float3)(0.22f, 0.03f, 0.4f);
  const float3 pale = EARLY_EXIT ? (float3)(0.75f, 0.7f, 0.25f) : (float3)(0.95f, 0.42f, 0.14f);
  return mix(deep, pale, smoothstep(0.42f, 0.85f, closest));
}

float3 radiance(float2 screen, float time) {
  const Ray ray = look(orbiting(0.45f + 0.3f * time, 3.4f, 1.1f), 0, 2.35f, turned(screen, -0.2f));
  const float3 tint = EARLY_EXIT ? (float3)(0.05f, 0.018f, 0.035f) : (float3)(0.01f, 0.035f, 0.06f);
  const float3 backdrop = tint * (0.5f + 3 * exp(-1.2f * dot(screen, screen)));
  const Lights lights = {normalize((float3)(-0.4f, 0.7f, 0.6f)), (float3)(2, 1.8f, 1.5f),
                         (float3)(0.3f, 0.42f, 0.6f), (float3)(0.35f, 0.16f, 0.14f)};

  // Only the part of the ray inside the set's bounding sphere is marched.
  const float midway = -dot(ray.origin, ray.direction);
  const float3 nearest = along(ray, midway);
  const float half_chord = sqrt(fmax(BOUND * BOUND - dot(nearest, nearest), 0.0f));
  const float reach = midway + half_chord;
  const float t = march(ray, midway - half_chord, reach, time);
  if (t >= reach) {
    return backdrop;
  }
  const float3 p = along(ray, t);
  const float3 normal = normal_at(p, 0.002f, time);
  return shade(lights, ray, normal, stone(estimate(p, time).y), 1,
               sunlight(p + 0.005f * normal, lights.towards_sun, 20, time),
               saturate(0.1f + 2.5f * openness(p, normal, 0.15f, time)));
}
