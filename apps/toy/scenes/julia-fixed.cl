// Another Julia set, in amethyst; every orbit takes the same number of steps
#define EARLY_EXIT 0
#include "julia.cl"
