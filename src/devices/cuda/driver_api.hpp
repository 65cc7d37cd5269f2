// The part of the CUDA driver's interface that Weft uses, so that building needs no toolkit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace weft::cuda {

// These enumerations have the size that the driver's have.
// NOLINTBEGIN(performance-enum-size)

enum class Result : int {
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  stub_library = 34,
  no_device = 100,
  invalid_context = 201,
  invalid_ptx = 218,
  not_ready = 600,
  illegal_address = 700,
  not_supported = 801,
};

enum class DeviceAttribute : int {
  registers_per_block = 12,
  clock_kilohertz = 13,
  multiprocessors = 16,
  kernel_timeout = 17,
  integrated = 18,
  compute_mode = 20,
  corrects_errors = 32,
  pci_bus = 33,
  pci_device = 34,
  cache_bytes = 38,
  threads_per_multiprocessor = 39,
  copy_engines = 40,
  pci_domain = 50,
  capability_major = 75,
  capability_minor = 76,
  concurrent_managed_access = 89,
  shared_memory_on_request = 97,
};

enum class FunctionAttribute : int {
  shared_bytes = 1,
  private_bytes = 3,
  registers = 4,
  dynamic_shared_limit = 8,
};

enum class JitOption : int { error_log = 5, error_log_bytes = 6 };

enum class TexelFormat : int {
  unsigned8 = 0x01,
  unsigned16 = 0x02,
  signed16 = 0x09,
  half = 0x10,
  single = 0x20,
};

enum class AddressMode : int { wrap, clamp, mirror, border };

// NOLINTEND(performance-enum-size)

using ContextHandle = struct DriverContext*;
using StreamHandle = struct DriverStream*;
using EventHandle = struct DriverEvent*;
using ModuleHandle = struct DriverModule*;
using LibraryHandle = struct DriverLibrary*;
using KernelHandle = struct DriverKernel*;
using FunctionHandle = struct DriverFunction*;
using GraphHandle = struct DriverGraph*;
using NodeHandle = struct DriverNode*;
using ExecutableHandle = struct DriverExecutable*;
using TextureHandle = std::uint64_t;
using Address = std::uint64_t;

inline constexpr int compute_is_prohibited = 2;
inline constexpr unsigned context_sleeps_when_waiting = 0x4;
inline constexpr unsigned stream_is_independent = 0x1;
inline constexpr unsigned event_is_untimed = 0x2;
inline constexpr unsigned pinned_for_all_contexts = 0x1;
inline constexpr unsigned managed_for_all_streams = 0x1;
inline constexpr unsigned normalized_coordinates = 0x2;

/// CUlaunchAttribute, which lets a kernel start while the one before it is ending.
struct EarlyStart {
  int id = 6;
  alignas(8) int is_allowed = 1;
  std::array<int, 15> reserved{};
};
static_assert(sizeof(EarlyStart) == 72);

/// CUlaunchConfig.
struct LaunchConfig {
  std::array<unsigned, 3> blocks{};
  std::array<unsigned, 3> threads{};
  unsigned shared_bytes = 0;
  StreamHandle stream = nullptr;
  const EarlyStart* attributes = nullptr;
  unsigned attribute_count = 0;
};
static_assert(sizeof(LaunchConfig) == 56);

/// CUDA_MEMCPY2D, for addresses whose kind the driver works out.
struct Copy2D {
  struct Side {
    std::size_t x = 0;
    std::size_t y = 0;
    int memory_type = 4;
    void* host = nullptr;
    Address address = 0;
    void* array = nullptr;
    std::size_t pitch = 0;
  };

  Side from;
  Side to;
  std::size_t width = 0;
  std::size_t height = 0;
};
static_assert(sizeof(Copy2D) == 128);

/// CUDA_KERNEL_NODE_PARAMS_v1, which the unversioned functions of graphs take.
struct KernelCall {
  FunctionHandle function = nullptr;
  std::array<unsigned, 3> blocks{};
  std::array<unsigned, 3> threads{};
  unsigned shared_bytes = 0;
  void** parameters = nullptr;
  void** extra = nullptr;
};
static_assert(sizeof(KernelCall) == 56);

/// CUDA_RESOURCE_DESC, for rows in linear memory.
struct PitchedResource {
  int type = 3;
  Address address = 0;
  TexelFormat format{};
  unsigned channels = 0;
  std::size_t width = 0;
  std::size_t height = 0;
  std::size_t pitch = 0;
  std::array<int, 24> reserved{};
};
static_assert(sizeof(PitchedResource) == 144);

/// CUDA_TEXTURE_DESC, for linear filtering and a border of zeros.
struct Sampling {
  std::array<AddressMode, 3> address_modes{};
  int filter = 1;
  unsigned flags = 0;
  std::array<int, 21> reserved{};
};
static_assert(sizeof(Sampling) == 104);

}  // namespace weft::cuda
