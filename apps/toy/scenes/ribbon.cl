// A gilt-edged ribbon, closed with five half twists
#include "march.h"

#define FLOOR -1.5f
#define HALF_WIDTH 0.36f

// Where p lies in the ribbon's cross-section (x across, y through), and how far round the loop (z).
float3 on_ribbon(float3 p, float time) {
  p.yz = turned(p.yz, 0.35f);
  const float angle = atan2(p.y, p.x);
  const float2 section = (float2)(length(p.xy) - 1.05f, p.z - 0.12f * sin(3 * angle));
  return (float3)(turned(section, 2.5f * angle + 0.6f * time), angle);
}

float field(float3 p, float time) {
  const float2 section = fabs(on_ribbon(p, time).xy);
  const float band = length((float2)(fmax(section.x - HALF_WIDTH, 0.0f), section.y)) - 0.018f;
  const float piping = length(section - (float2)(HALF_WIDTH, 0)) - 0.04f;
  // Twisting stretches space, so the field understates the distance.
  return fmin(0.6f * blend(band, piping, 0.02f), p.y - FLOOR);
}

float3 silk(float3 place) {
  const float across = fabs(place.x) / HALF_WIDTH;
  const float3 dye = mix((float3)(0.62f, 0.012f, 0.06f), (float3)(0.1f, 0.02f, 0.42f),
                         smoothstep(-0.9f, 0.9f, sin(place.z + 3.9f)));
  const float chevron = smoothstep(0.75f, 0.9f, sin(40 * place.z + 9 * across));
  const float thread = chevron * (1 - smoothstep(0.38f, 0.44f, across));
  const float edge = smoothstep(0.84f, 0.88f, across);
  return mix(dye, (float3)(0.95f, 0.58f, 0.14f), fmax(thread, edge));
}

float3 radiance(float2 screen, float time) {
  const float reach = 16;
  const Ray ray = look(orbiting(0.35f + 0.3f * sin(0.5f * time), 5, 1.1f), (float3)(0, -0.2f, 0),
                       2.9f, screen);
  const float3 backdrop = (float3)(0.012f, 0.05f, 0.065f) * (1 + 2.5f * exp(-dot(screen, screen)));
  const Lights lights = {normalize((float3)(-0.45f, 0.75f, 0.55f)), (float3)(2.2f, 1.9f, 1.55f),
                         (float3)(0.3f, 0.4f, 0.5f), (float3)(0.08f, 0.14f, 0.15f)};

  const float t = march(ray, 3, reach, time);
  if (t >= reach) {
    return backdrop;
  }
  const float3 p = along(ray, t);
  const float3 normal = normal_at(p, 0.002f, time);
  const bool is_floor = p.y < FLOOR + 0.01f;
  const float3 colour = is_floor ? (float3)(0.03f, 0.12f, 0.14f) : silk(on_ribbon(p, time));
  const float3 light = shade(lights, ray, normal, colour, is_floor ? 0 : 1,
                             sunlight(p + 0.01f * normal, lights.towards_sun, 16, time),
                             saturate(2 * openness(p, normal, 0.5f, time)));
  return is_floor ? mix(backdrop, light, exp(-0.1f * dot(p.xz, p.xz))) : light;
}
