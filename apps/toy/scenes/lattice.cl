// A flight through an endless lattice of blobs
#include "march.h"

float field(float3 p, float time) {
  const float swell = sin(1.3f * p.x + time) * sin(1.7f * p.y + 0.7f * time) * sin(1.1f * p.z + 1);
  const float3 cell = p - 2 * rint(0.5f * p);
  const float blob = length(cell) - 0.36f - 0.13f * swell;
  const float struts =
      blend(length(cell.xy), blend(length(cell.yz), length(cell.zx), 0.1f), 0.1f) - 0.055f;
  const float3 midway = fabs(cell) - 1;
  const float beads = fmin(length((float3)(midway.x, cell.yz)),
                           fmin(length((float3)(midway.y, cell.zx)),
                                length((float3)(midway.z, cell.xy)))) - 0.11f + 0.05f * swell;
  return 0.9f * blend(blend(blob, struts, 0.4f), beads, 0.15f);
}

float3 radiance(float2 screen, float time) {
  const float reach = 22;
  const float3 eye = (float3)(1 + 0.25f * sin(0.4f * time + 1), 0.85f, 0.3f + 0.8f * time);
  const Ray ray = look(eye, eye + (float3)(0.42f, 0.26f, 1), 1.5f, turned(screen, 0.3f));
  const float3 dawn = normalize((float3)(0.15f, 0.45f, 1));
  const float3 haze = (float3)(0.008f, 0.03f, 0.07f) +
                      (float3)(1.9f, 0.75f, 0.25f) * pown(saturate(dot(ray.direction, dawn)), 14);

  const float t = march(ray, 0.05f, reach, time);
  const float3 p = along(ray, t);
  const float3 normal = normal_at(p, 0.004f, time);
  const float from_node = length(p - 2 * rint(0.5f * p));
  const float3 glaze = mix((float3)(0.02f, 0.3f, 0.4f), (float3)(0.75f, 0.06f, 0.14f),
                           smoothstep(-0.7f, 0.7f, sin(0.9f * p.x + 0.7f * p.y + 0.6f * p.z)));
  const float3 colour =
      mix(glaze, (float3)(0.85f, 0.55f, 0.2f), smoothstep(0.5f, 0.75f, from_node));
  const Lights lights = {normalize((float3)(-0.7f, 0.6f, -0.25f)), (float3)(1.5f, 1.3f, 1.1f),
                         (float3)(0.12f, 0.22f, 0.38f), (float3)(0.1f, 0.04f, 0.06f)};
  float3 light = shade(lights, ray, normal, colour, 1, 1, openness(p, normal, 0.4f, time));
  light += (float3)(2, 0.8f, 0.3f) * pown(saturate(dot(mirror(ray.direction, normal), dawn)), 6) *
           pown(saturate(1 + dot(ray.direction, normal)), 2);
  return mix(haze, light, exp(-0.016f * t * t));
}
