// A target with texture units overrides this function.
#include "image.h"

bool __weft_read_texture_2d(Image, uint, float2, __private float4*) { return false; }
