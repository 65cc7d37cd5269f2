// What every scene shares: the camera, the lights, the film and the kernel itself.

typedef struct {
  float3 origin;
  float3 direction;
} Ray;

// The scene defines this: the light that reaches a point of the screen, whose height spans ±1.
float3 radiance(float2 screen, float time);

float3 along(Ray ray, float t) { return ray.origin + t * ray.direction; }

float saturate(float x) { return clamp(x, 0.0f, 1.0f); }

float3 mirror(float3 direction, float3 normal) {
  return direction - 2 * dot(direction, normal) * normal;
}

float2 turned(float2 p, float angle) {
  const float c = cos(angle);
  const float s = sin(angle);
  return (float2)(c * p.x - s * p.y, s * p.x + c * p.y);
}

// The minimum, with the crease between the two rounded over the given width.
float blend(float a, float b, float width) {
  const float overlap = fmax(width - fabs(a - b), 0.0f) / width;
  return fmin(a, b) - 0.25f * overlap * overlap * width;
}

float3 rainbow(float phase) {
  return 0.5f + 0.5f * cos(2 * M_PI_F * (phase + (float3)(0.0f, 0.33f, 0.67f)));
}

Ray look(float3 eye, float3 target, float focal_length, float2 screen) {
  const float3 ahead = normalize(target - eye);
  const float3 right = normalize(cross(ahead, (float3)(0, 1, 0)));
  const float3 up = cross(right, ahead);
  return (Ray){eye, normalize(screen.x * right + screen.y * up + focal_length * ahead)};
}

// An eye that circles the vertical axis.
float3 orbiting(float angle, float radius, float height) {
  return (float3)(radius * sin(angle), height, radius * cos(angle));
}

typedef struct {
  float3 towards_sun;
  float3 sun;
  float3 sky;
  float3 ground;
} Lights;

// The light that a varnished surface sends back along a ray. `sunlit` and `open` run from 0 to 1:
// how much of the sun and of the sky the point can see.
float3 shade(Lights lights, Ray ray, float3 normal, float3 colour, float gloss, float sunlit,
             float open) {
  const float3 bounce = mirror(ray.direction, normal);
  const float facing = saturate(dot(normal, lights.towards_sun)) * sunlit;
  const float3 ambient = mix(lights.ground, lights.sky, 0.5f + 0.5f * normal.y) * open;
  const float fresnel = 0.05f + 0.95f * pown(saturate(1 + dot(ray.direction, normal)), 5);
  const float3 surroundings = mix(lights.ground, 3 * lights.sky, smoothstep(0.0f, 0.4f, bounce.y));
  const float3 halfway = normalize(lights.towards_sun - ray.direction);
  const float glint = pown(saturate(dot(normal, halfway)), 80);
  return colour * (facing * lights.sun + ambient) +
         gloss * (fresnel * open * surroundings + glint * facing * lights.sun);
}

// Rolls highlights off as film does, and encodes the result for a screen.
uint develop(float3 light) {
  light = fmax(light, 0.0f);
  const float3 toned = light * (light + 0.25f) / (light * (light + 0.55f) + 0.3f);
  const uint3 level = convert_uint3_sat(255 * powr(toned, 1 / 2.2f) + 0.5f);
  return level.x | level.y << 8 | level.z << 16 | 255u << 24;
}

kernel void scene(global uint* rgba, float width, float height, int row_length, float time) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  float3 light = 0;
  for (int sample = 0; sample < 4; ++sample) {
    const float2 pixel = (float2)(x, y) + 0.25f + 0.5f * (float2)(sample & 1, sample >> 1);
    const float2 screen = (float2)(2 * pixel.x - width, height - 2 * pixel.y) / fmin(width, height);
    const float vignette = 1 / (1 + 0.2f * dot(screen, screen));
    light += 0.25f * vignette * radiance(screen, time);
  }
  rgba[y * row_length + x] = develop(light);
}
