#include "devices/cuda/kernel.hpp"

#include <algorithm>
#include <atomic>

#include "contract/gpu_generations.hpp"
#include "contract/opencl.hpp"
#include "devices/cuda/grids.hpp"
#include "support/arithmetic.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace weft::cuda {
namespace {

std::atomic<std::uint64_t> kernel_count = 0;

}  // namespace

Kernel::Kernel(Context& context, const Target& target, const KernelSignature& signature,
               const KernelCode& code)
    : context_(context),
      starts_early_(gpu_generation(target.instruction_set).overlaps_launches),
      serial_(++kernel_count),
      moved_local_bytes_(code.static_local_bytes > most_declared_local_bytes
                             ? round_up(code.static_local_bytes, max_alignment)
                             : 0),
      shape_{.flat = code.flat, .block_threads = code.block_threads, .block_span = code.block_span},
      code_(context, code.image, code.entry) {
  for (const Argument& argument : signature.arguments) argument_offsets_.push_back(argument.offset);
  if (moved_local_bytes_ != 0 ||
      std::ranges::count(signature.arguments, ArgumentKind::local, &Argument::kind) != 0) {
    allow_all_shared_memory();
  }
  if (logs(LogLevel::info)) log_resources(signature);
}

void Kernel::launch(const LaunchBlock& range, std::span<const std::byte> arguments,
                    StreamHandle stream, std::vector<void*>& parameters) const {
  for_each_call(range, arguments, parameters, [this, stream](const KernelCall& call) {
    const EarlyStart early_start;
    const LaunchConfig config{call.blocks, call.threads, call.shared_bytes,
                              stream,      &early_start, starts_early_ ? 1U : 0U};
    check(driver().launch(&config, code_.function(), call.parameters, nullptr), "launch a kernel");
  });
}

void Kernel::for_each_call(const LaunchBlock& range, std::span<const std::byte> arguments,
                           std::vector<void*>& parameters,
                           const std::function<void(const KernelCall&)>& visit) const {
  GpuLaunch launch{.range = range};
  parameters.clear();
  for (const std::uint32_t offset : argument_offsets_) {
    parameters.push_back(const_cast<std::byte*>(&arguments[offset]));
  }
  parameters.push_back(&launch);

  const std::uint32_t groups = shape_.flat ? 0 : shape_.block_span[0];
  const unsigned shared_bytes =
      moved_local_bytes_ + groups * round_up(range.dynamic_local_bytes, max_alignment);
  Tiling(shape_, range).for_each_grid([&](const Grid& grid) {
    launch.first_block = grid.first_block;
    visit({code_.function(), grid.blocks, grid.threads, shared_bytes, parameters.data()});
  });
}

std::uint64_t Kernel::count_calls(const LaunchBlock& range) const {
  std::uint64_t count = 0;
  Tiling(shape_, range).for_each_grid([&](const Grid& /*grid*/) { ++count; });
  return count;
}

void Kernel::allow_all_shared_memory() {
  const int limit = attribute_of(context_.device(), DeviceAttribute::shared_memory_on_request);
  const auto taken =
      static_cast<int>(round_up(attribute(FunctionAttribute::shared_bytes), max_alignment));
  check(driver().set_function_attribute(code_.function(), FunctionAttribute::dynamic_shared_limit,
                                        limit - taken),
        "load a kernel");
}

void Kernel::log_resources(const KernelSignature& signature) const {
  const auto& [x, y, z] = shape_.block_threads;
  const auto threads = static_cast<int>(x != 0 ? x * y * z : max_flat_block_threads);
  int blocks = 0;
  driver().count_resident_blocks(&blocks, code_.function(), threads, moved_local_bytes_);
  const int capacity = attribute_of(context_.device(), DeviceAttribute::threads_per_multiprocessor);
  log(LogLevel::info,
      "%s: %d registers and %d bytes of private memory a thread, %d bytes of shared memory; "
      "%d%% occupancy in blocks of %d",
      signature.name.c_str(), attribute(FunctionAttribute::registers),
      attribute(FunctionAttribute::private_bytes),
      attribute(FunctionAttribute::shared_bytes) + static_cast<int>(moved_local_bytes_),
      100 * blocks * threads / capacity, threads);
}

int Kernel::attribute(FunctionAttribute which) const {
  int value = 0;
  check(driver().get_function_attribute(&value, which, code_.function()), "describe a kernel");
  return value;
}

}  // namespace weft::cuda
