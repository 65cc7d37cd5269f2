// The generations of NVIDIA's cards that Weft compiles for, and what each can do.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace weft {

struct GpuGeneration {
  std::string_view name;  ///< As Target::instruction_set spells it.
  int capability;         ///< 86 for compute capability 8.6.
  std::uint32_t least_ptx_version;

  // What one multiprocessor can hold.
  std::uint32_t resident_threads;
  std::uint32_t resident_blocks;
  std::uint32_t shared_kibibytes;

  /// A kernel can be launched while the one before it is ending, which saves a microsecond. The
  /// compiler then makes every kernel wait, and the device lets it start early.
  bool overlaps_launches = false;
};

/// Oldest first. PTX for one of these runs on any later card too.
inline constexpr GpuGeneration gpu_generations[] = {
    {"sm_70", 70, 60, 2048, 32, 96},          {"sm_75", 75, 63, 1024, 16, 64},
    {"sm_80", 80, 70, 2048, 32, 164},         {"sm_86", 86, 71, 1536, 16, 100},
    {"sm_89", 89, 78, 1536, 24, 100},         {"sm_90", 90, 78, 2048, 32, 228, true},
    {"sm_100", 100, 86, 2048, 32, 228, true}, {"sm_120", 120, 87, 1536, 24, 100, true},
};

/// From this version of PTX on, a kernel's parameters may take 32,764 bytes instead of 4,096.
inline constexpr std::uint32_t roomy_ptx_version = 81;

/// A name that the table lacks gets the oldest generation, which promises least.
inline const GpuGeneration& gpu_generation(std::string_view name) {
  const auto* found = std::ranges::find(gpu_generations, name, &GpuGeneration::name);
  return found != std::end(gpu_generations) ? *found : gpu_generations[0];
}

}  // namespace weft
