// A variant's PTX, loaded and ready to launch.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "contract/signature.hpp"
#include "contract/variant.hpp"
#include "devices/cuda/context.hpp"
#include "devices/cuda/loaded_ptx.hpp"
#include "runtime/stream.hpp"

namespace weft::cuda {

class Kernel final : public LoadedKernel {
 public:
  /// The driver compiles the PTX to machine code, unless that is in its cache.
  Kernel(Context& context, const Target& target, const KernelSignature& signature,
         const KernelCode& code);

  /// `parameters` is scratch space, which the caller keeps so that a launch allocates nothing.
  void launch(const LaunchBlock& range, std::span<const std::byte> arguments, StreamHandle stream,
              std::vector<void*>& parameters) const;

  /// Tells `visit` what `launch` would ask of the driver. A call's parameters last until it
  /// returns.
  void for_each_call(const LaunchBlock& range, std::span<const std::byte> arguments,
                     std::vector<void*>& parameters,
                     const std::function<void(const KernelCall&)>& visit) const;

  std::uint64_t count_calls(const LaunchBlock& range) const;

  /// No other kernel of the process has had it, even at the same address.
  std::uint64_t serial() const { return serial_; }

 private:
  void allow_all_shared_memory();
  void log_resources(const KernelSignature& signature) const;
  int attribute(FunctionAttribute which) const;

  Context& context_;
  bool starts_early_;
  std::uint64_t serial_;
  std::uint64_t moved_local_bytes_;  ///< Of variables that lie in dynamic shared memory.
  KernelCode shape_;                 ///< Only what a Tiling needs.
  std::vector<std::uint32_t> argument_offsets_;
  LoadedPtx code_;
};

}  // namespace weft::cuda
