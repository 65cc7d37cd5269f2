// A sandstone Menger sponge at sunset, with soft shadows
#define SHADOWS 1
#include "menger.cl"
