// Polished spheres that mirror each other under a swirling sky
#include "stage.h"

#define MOONS 7

// Marbled bands, made by pushing each direction about with ever finer waves.
float3 swirl(float3 direction, float time) {
  float3 p = 5.5f * direction;
  for (int octave = 1; octave <= 5; ++octave) {
    p += 0.8f / octave * sin(1.35f * octave * p.yzx + 0.25f * time + 1.7f * octave);
  }
  const float band = 0.5f + 0.5f * sin(2.2f * p.y + 0.8f * p.x);
  const float vein = 0.5f + 0.5f * sin(7 * p.y + 4 * p.z);
  float3 light = mix((float3)(0.008f, 0.012f, 0.06f), (float3)(0.02f, 0.22f, 0.38f),
                     smoothstep(0.25f, 0.8f, band));
  light = mix(light, (float3)(1.2f, 0.38f, 0.12f), smoothstep(0.8f, 1.05f, band));
  light *= 0.65f + 0.7f * vein * vein;
  const float sun = saturate(dot(direction, normalize((float3)(-0.5f, 0.7f, 0.5f))));
  return light + (float3)(9, 8, 6.5f) * pown(sun, 90) + 0.35f * pown(sun, 5);
}

// A centre (xyz) and a radius (w). Sphere 0 is the planet, and the rest circle it.
float4 sphere(int index, float time) {
  if (index == 0) {
    return (float4)(0, 0, 0, 0.85f);
  }
  const float angle = 2 * M_PI_F * index / MOONS + 0.4f * time + 0.35f;
  const float3 centre = 1.4f * (float3)(cos(angle), 0, sin(angle));
  return (float4)(turned(centre.xy, 0.5f), centre.z, 0.33f + 0.07f * sin(2.4f * index));
}

// How far along the ray the sphere is, or INFINITY.
float intersect(Ray ray, float4 ball) {
  const float midway = dot(ball.xyz - ray.origin, ray.direction);
  const float3 miss = along(ray, midway) - ball.xyz;
  const float inside = ball.w * ball.w - dot(miss, miss);
  return inside > 0 && midway > 0 ? midway - sqrt(inside) : INFINITY;
}

float3 radiance(float2 screen, float time) {
  Ray ray = look(orbiting(0.1f * time, 4.3f, 2.3f), (float3)(0, -0.1f, 0), 2.5f, screen);
  float3 filter = 1;
  float3 light = 0;
  for (int bounce = 0; bounce < 5; ++bounce) {
    float nearest = INFINITY;
    int hit = -1;
    // Left as a loop, this is miscompiled by PoCL 7.1.
#pragma unroll
    for (int index = 0; index <= MOONS; ++index) {
      const float t = intersect(ray, sphere(index, time));
      if (t < nearest) {
        nearest = t;
        hit = index;
      }
    }
    if (hit < 0) {
      break;
    }
    const float3 p = along(ray, nearest);
    const float3 normal = normalize(p - sphere(hit, time).xyz);
    const float3 metal = hit == 0 ? 0.85f : 0.25f + 0.7f * rainbow((float)hit / MOONS);
    light += filter * metal * metal * 0.1f * saturate(0.4f + 0.6f * normal.y);
    filter *= mix(metal, 1.0f, pown(saturate(1 + dot(ray.direction, normal)), 5));
    ray = (Ray){p + 0.001f * normal, mirror(ray.direction, normal)};
  }
  return light + filter * swirl(ray.direction, time);
}
