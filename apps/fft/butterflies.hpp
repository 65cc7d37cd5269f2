// The transforms that are small enough for one work-item's registers.
#pragma once

#include <cstddef>
#include <set>
#include <string>

namespace weft::fft {

/// Lengths with a larger prime factor go to Bluestein's algorithm, whose error on short lengths is
/// more than twice a direct butterfly's.
constexpr std::size_t largest_prime_radix = 31;

/// OpenCL C that defines `void butterflyR(complex_t* v)`, an in-place transform of R values,
/// for each radix R: 1, 2, 4, 8, 16 or an odd prime.
std::string butterfly_source(std::set<std::size_t> radices);

}  // namespace weft::fft
