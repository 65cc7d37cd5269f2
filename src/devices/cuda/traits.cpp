#include "devices/cuda/traits.hpp"

#include "contract/gpu_generations.hpp"
#include "contract/gpu_launch.hpp"
#include "contract/opencl.hpp"
#include "devices/cuda/context.hpp"
#include "devices/cuda/textures.hpp"
#include "support/error.hpp"
#include "support/settings.hpp"

namespace weft::cuda {
namespace {

constexpr std::uint32_t nvidia_vendor_id = 0x10de;

/// In nanoseconds, as the documentation of cuEventElapsedTime gives it.
constexpr std::uint32_t event_resolution = 500;

/// Kept back from a block's shared memory, as each __local argument is padded to max_alignment.
constexpr std::uint32_t local_padding = 3 << 10;

struct Release {
  int driver_version;
  std::uint32_t ptx_version;
};

/// The newest PTX of each release of CUDA.
constexpr Release releases[] = {{11080, 78}, {12000, 80}, {12010, 81}, {12020, 82}, {12030, 83},
                                {12040, 84}, {12050, 85}, {12080, 87}, {12090, 88}, {13000, 90}};

Target target_for(int capability) {
  Target target{.kind = DeviceKind::nvidia, .sub_group_size = warp_size};
  for (const Release& release : releases) {
    if (release.driver_version <= driver().version) target.ptx_version = release.ptx_version;
  }
  for (const GpuGeneration& known : gpu_generations) {
    if (known.capability <= capability && known.least_ptx_version <= target.ptx_version) {
      target.instruction_set = known.name;
    }
  }
  if (target.instruction_set.empty()) {
    fail(CL_DEVICE_NOT_AVAILABLE,
         "it is an sm_" + std::to_string(capability) + ", and Weft needs sm_70 or later");
  }
  return target;
}

std::uint32_t unsigned_attribute(int device, DeviceAttribute which) {
  return static_cast<std::uint32_t>(attribute_of(device, which));
}

/// Many programs size their tiles by this, and run slower if a group fills a multiprocessor.
std::uint64_t local_memory_of(int device) {
  if (setting(Setting::gpu_local) == "usual") return most_declared_local_bytes;
  return unsigned_attribute(device, DeviceAttribute::shared_memory_on_request) - local_padding;
}

std::string name_of(int device) {
  std::array<char, 256> name{};
  check(driver().get_device_name(name.data(), name.size() - 1, device), "describe itself");
  return name.data();
}

NvidiaTraits nvidia_traits_of(int device) {
  using enum DeviceAttribute;
  return {.capability_major = unsigned_attribute(device, capability_major),
          .capability_minor = unsigned_attribute(device, capability_minor),
          .registers_per_block = unsigned_attribute(device, registers_per_block),
          .copy_engines = unsigned_attribute(device, copy_engines),
          .has_kernel_timeout = attribute_of(device, kernel_timeout) != 0,
          .is_integrated = attribute_of(device, integrated) != 0};
}

}  // namespace

DeviceTraits traits_of(int device) {
  using enum DeviceAttribute;
  require(attribute_of(device, compute_mode) != compute_is_prohibited, CL_DEVICE_NOT_AVAILABLE,
          "its compute mode prohibits all use of it");

  DeviceTraits traits;
  traits.target = target_for(10 * attribute_of(device, capability_major) +
                             attribute_of(device, capability_minor));
  traits.name = name_of(device);
  traits.vendor = "NVIDIA Corporation";
  traits.vendor_id = nvidia_vendor_id;
  check(driver().get_device_uuid(traits.uuid.data(), device), "describe itself");
  traits.pci = {.domain = unsigned_attribute(device, pci_domain),
                .bus = unsigned_attribute(device, pci_bus),
                .device = unsigned_attribute(device, pci_device)};
  traits.nvidia = nvidia_traits_of(device);
  traits.corrects_errors = attribute_of(device, corrects_errors) != 0;

  traits.compute_units = unsigned_attribute(device, multiprocessors);
  traits.max_local_size = {max_gpu_group_size, max_gpu_group_size, max_block_depth};
  traits.clock_megahertz = unsigned_attribute(device, clock_kilohertz) / 1000;
  traits.timer_resolution = event_resolution;

  std::size_t memory_bytes = 0;
  check(driver().get_device_memory(&memory_bytes, device), "describe itself");
  traits.memory_bytes = memory_bytes;
  traits.max_allocation_bytes = memory_bytes / 4;
  traits.cache_bytes = unsigned_attribute(device, cache_bytes);
  traits.cache_line_bytes = 128;
  traits.local_memory_bytes = local_memory_of(device);
  traits.max_argument_bytes = traits.target.ptx_version >= roomy_ptx_version ? 4096 : 3840;
  traits.image_pitch_alignment = Textures::pitch_alignment;
  traits.concurrent_shared_access = attribute_of(device, concurrent_managed_access) != 0;
  return traits;
}

}  // namespace weft::cuda
