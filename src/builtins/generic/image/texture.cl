// A target with texture units overrides these functions.
#include "image.h"

bool __weft_read_texture_2d(Image, uint, float2, __private float4*) { return false; }
bool __weft_read_texture_3d(Image, uint, float3, __private float4*) { return false; }
