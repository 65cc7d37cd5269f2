// A program object: where it came from, and what has been built of it for each device.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "programs/build.hpp"
#include "runtime/context.hpp"
#include "runtime/loaded_program.hpp"

namespace weft {

enum class Origin : std::uint8_t { source, il, binary, link };

/// The outcome of the latest build, compilation or link for one device.
struct DeviceBuild {
  Ref<LogicalDevice> device;
  cl_build_status status = CL_BUILD_NONE;
  std::string options;
  std::string log;
  SharedModule given;                     ///< The binary that the program was made from, if it was.
  SharedModule module;                    ///< What CL_PROGRAM_BINARIES reports.
  std::shared_ptr<LoadedProgram> loaded;  ///< Null unless an executable has been built.
};

/// Whether a kernel of two devices' executables is one kernel to the application.
bool have_same_arguments(const KernelSignature& one, const KernelSignature& other);

using Devices = std::span<LogicalDevice* const>;

class Program final : public Object {
 public:
  static constexpr ObjectKind kind = ObjectKind::program;

  /// `text` is the source or the IL. `binaries`, if there are any, go with `devices`.
  Program(Context& context, Origin origin, Devices devices, std::string text = {},
          std::span<const SharedModule> binaries = {});

  const Context* owner() const override { return context_.get(); }

  Context& context() const { return *context_; }
  Origin origin() const { return origin_; }
  std::string_view source() const { return origin_ == Origin::source ? text_ : std::string_view(); }
  std::string_view il() const { return origin_ == Origin::il ? text_ : std::string_view(); }
  Devices devices() const { return devices_; }

  /// Copies, since another thread may be building.
  std::vector<DeviceBuild> builds() const;
  /// Throws CL_INVALID_DEVICE for a device that the program is not for.
  DeviceBuild build_for(const LogicalDevice& device) const;

  void specialize(SpecializationConstant constant);

  /// What became of an attempt on all its devices.
  enum class Outcome : std::uint8_t { success, failure, invalid_options };

  Outcome build(Devices devices, std::string_view options);
  Outcome compile(Devices devices, std::string_view options,
                  std::span<const EmbeddedHeader> headers);
  Outcome link(LogicalDevice& device, std::string_view options,
               std::span<const SharedModule> modules);

  /// Of the kernels that every executable has alike. Throws if there is no executable.
  std::vector<std::string> kernel_names() const;

  /// The executables, which stay as they are until `detach_kernel`. Throws if there is none.
  std::vector<std::shared_ptr<LoadedProgram>> attach_kernel();
  void detach_kernel();

 private:
  using Step = std::function<BuildResult(const DeviceBuild& build)>;

  Outcome run(Devices devices, std::string_view options, const Step& step);
  std::vector<DeviceBuild> begin(Devices devices, std::string_view options);
  std::vector<std::shared_ptr<LoadedProgram>> executables() const;
  std::set<std::size_t> builds_covered_by(Devices devices) const;
  std::size_t index_of(const LogicalDevice& device) const;
  std::vector<SpecializationConstant> constants() const;

  Ref<Context> context_;
  Origin origin_;
  std::string text_;
  std::vector<LogicalDevice*> devices_;

  mutable std::mutex mutex_;
  std::vector<DeviceBuild> builds_;
  std::vector<SpecializationConstant> constants_;
  std::size_t kernel_count_ = 0;
};

}  // namespace weft
