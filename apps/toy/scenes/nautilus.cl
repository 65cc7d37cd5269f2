// A nautilus shell, cut open to show its pearly chambers
#include "march.h"

#define FLOOR -0.62f
// Each turn of the spiral is three times the size of the one before.
#define GROWTH 3.0f
#define RATE (log(GROWTH) / (2 * M_PI_F))
#define MOUTH 2.6f

// One turn of the tube. `wound` is the angle along the spiral, which ends at MOUTH.
float whorl(float radius, float height, float wound) {
  const float inner = 0.36f * exp(RATE * wound);
  const float bore = 0.5f * (GROWTH - 1) * inner;
  const float2 section = (float2)(radius - inner - bore, height) / bore;
  const float depth = (length(section) - 1) * bore;
  const float wall = fabs(depth) - 0.022f * bore - 0.005f;

  // Dished walls part the chambers, all but the last, where the animal lived.
  const float chamber = 2.6f * (wound - 0.36f * dot(section, section) + 0.12f * section.x);
  const float partition = fabs(chamber - fmin(rint(chamber), 2.0f)) / 2.6f * 0.6f * radius;
  const float shell = blend(wall, fmax(partition - 0.008f * bore - 0.002f, depth), 0.07f * bore);
  return fmax(shell, 0.7f * (wound - MOUTH + 0.25f * section.x * section.x) * radius);
}

float field(float3 p, float time) {
  const float radius = fmax(length(p.xz), 0.004f);
  const float angle = atan2(p.z, p.x);
  const float turn = fmin(floor((log(radius / 0.36f) / RATE - angle) / (2 * M_PI_F)), 1.0f);
  const float wound = angle + 2 * M_PI_F * turn;
  // The shell is flattened from side to side.
  const float height = 1.1f * p.y;
  const float tube = fmin(whorl(radius, height, wound), whorl(radius, height, wound - 2 * M_PI_F));
  return fmin(-blend(-0.75f * tube, -p.y, 0.008f), p.y - FLOOR);
}

float3 nacre(float3 p, float3 normal, Ray ray) {
  const float size = length(p.xz);
  const float3 sheen = rainbow(1.3f * dot(normal, ray.direction) + 0.35f * size + 0.1f);
  const float3 pearl = mix((float3)(0.1f, 0.5f, 0.55f), (float3)(0.9f, 0.5f, 0.3f),
                           smoothstep(0.1f, 1.3f, size));
  const float cut_edge = smoothstep(-0.02f, -0.004f, p.y);
  return mix(mix(pearl, sheen, 0.22f), (float3)(0.95f, 0.88f, 0.75f), cut_edge);
}

float3 radiance(float2 screen, float time) {
  const float3 middle = (float3)(-0.08f, -0.1f, 0.34f);
  const Ray ray = look(middle + orbiting(2.2f + 0.3f * time, 1.4f, 4.6f), middle, 3.05f, screen);
  const Lights lights = {normalize((float3)(0.55f, 0.9f, 0.4f)), (float3)(1.5f, 1.3f, 1.05f),
                         (float3)(0.35f, 0.42f, 0.55f), (float3)(0.5f, 0.28f, 0.16f)};

  // Nothing rises above the cut, so the march can start there.
  const float3 p = along(ray, march(ray, ray.origin.y / -ray.direction.y - 0.05f, 12, time));
  const float3 normal = normal_at(p, 0.0015f, time);
  const bool is_floor = p.y < FLOOR + 0.004f;
  const float ripple = sin(11 * p.x + 5 * p.z + 2.5f * sin(2.3f * p.z) + sin(3.1f * p.x));
  const float3 sand = (float3)(0.008f, 0.022f, 0.05f) * (1 + 0.2f * ripple);
  return shade(lights, ray, normal, is_floor ? sand : nacre(p, normal, ray), is_floor ? 0 : 0.8f,
               sunlight(p + 0.005f * normal, lights.towards_sun, 9, time),
               0.25f + 0.75f * openness(p, normal, 0.15f, time));
}
