// Builds a program for its devices, with no lock held while the compiler works.
#include "runtime/program.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace weft {
namespace {

/// Fills in `build`. A step that throws has failed like any other, so that no build stays in
/// progress for ever.
Program::Outcome attempt(DeviceBuild& build, const std::function<BuildResult()>& step) {
  try {
    BuildResult result = step();
    if (result.module && result.module->type == ModuleType::executable) {
      build.loaded = std::make_shared<LoadedProgram>(*build.device, result.module);
    }
    build.log = std::move(result.log);
    if (result.module) {
      build.module = std::move(result.module);
      build.status = CL_BUILD_SUCCESS;
      return Program::Outcome::success;
    }
    build.status = CL_BUILD_ERROR;
    return result.invalid_options ? Program::Outcome::invalid_options : Program::Outcome::failure;
  } catch (const std::exception& error) {
    build.status = CL_BUILD_ERROR;
    build.log = error.what();
    return Program::Outcome::failure;
  }
}

}  // namespace

bool have_same_arguments(const KernelSignature& one, const KernelSignature& other) {
  return std::ranges::equal(one.arguments, other.arguments, [](const auto& a, const auto& b) {
    return a.kind == b.kind && a.offset == b.offset && a.size == b.size;
  });
}

Program::Program(Context& context, Origin origin, Devices devices, std::string text,
                 std::span<const SharedModule> binaries)
    : context_(context),
      origin_(origin),
      text_(std::move(text)),
      devices_(devices.begin(), devices.end()) {
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const SharedModule given = binaries.empty() ? nullptr : binaries[index];
    builds_.push_back({.device = devices[index], .given = given, .module = given});
  }
}

std::size_t Program::index_of(const LogicalDevice& device) const {
  // A program that is for a device is for its parts as well.
  for (const LogicalDevice* whole = &device; whole != nullptr; whole = whole->parent()) {
    if (const auto found = std::ranges::find(devices_, whole); found != devices_.end()) {
      return found - devices_.begin();
    }
  }
  fail(CL_INVALID_DEVICE, "the program is not for this device");
}

std::vector<DeviceBuild> Program::builds() const {
  const std::lock_guard lock(mutex_);
  return builds_;
}

DeviceBuild Program::build_for(const LogicalDevice& device) const {
  const std::lock_guard lock(mutex_);
  return builds_[index_of(device)];
}

void Program::specialize(SpecializationConstant constant) {
  const std::lock_guard lock(mutex_);
  std::erase_if(constants_, [&](const auto& other) { return other.id == constant.id; });
  constants_.push_back(constant);
}

std::vector<SpecializationConstant> Program::constants() const {
  const std::lock_guard lock(mutex_);
  return constants_;
}

Program::Outcome Program::build(Devices devices, std::string_view options) {
  return run(devices, options, [&](const DeviceBuild& build) {
    const DeviceKind device = build.device->device_kind();
    switch (origin_) {
      case Origin::source: return build_source(text_, options, device);
      case Origin::il: return build_il(text_, constants(), options, device);
      default: return build_module(build.given, options, device);
    }
  });
}

Program::Outcome Program::compile(Devices devices, std::string_view options,
                                  std::span<const EmbeddedHeader> headers) {
  return run(devices, options, [&](const DeviceBuild& build) {
    const DeviceKind device = build.device->device_kind();
    return origin_ == Origin::source ? compile_source(text_, headers, options, device)
                                     : compile_il(text_, constants(), options, device);
  });
}

Program::Outcome Program::link(LogicalDevice& device, std::string_view options,
                               std::span<const SharedModule> modules) {
  LogicalDevice* const only = &device;
  return run({&only, 1}, options, [&](const DeviceBuild&) {
    return link_modules(modules, options, device.device_kind());
  });
}

/// What is built for a device is built for its parts too.
std::set<std::size_t> Program::builds_covered_by(Devices devices) const {
  std::set<std::size_t> indices;
  for (const LogicalDevice* const device : devices) {
    indices.insert(index_of(*device));
    for (const LogicalDevice* const part : devices_) {
      if (part->lies_in(*device)) {
        indices.insert(index_of(*part));
      }
    }
  }
  return indices;
}

/// Marks the devices' builds as in progress, and returns a copy of each to work on.
std::vector<DeviceBuild> Program::begin(Devices devices, std::string_view options) {
  std::vector<DeviceBuild> replaced;  // Outlives the lock: unloading code takes other locks.
  std::vector<DeviceBuild> begun;
  const std::lock_guard lock(mutex_);
  require(kernel_count_ == 0, CL_INVALID_OPERATION, "kernels of the program still exist");
  for (const std::size_t index : builds_covered_by(devices)) {
    const DeviceBuild& build = builds_[index];
    require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION,
            "an earlier build of the program has not ended");
    begun.push_back({.device = build.device,
                     .status = CL_BUILD_IN_PROGRESS,
                     .options = std::string(options),
                     .given = build.given,
                     .module = build.given});
  }
  for (const DeviceBuild& build : begun) {
    replaced.push_back(std::exchange(builds_[index_of(*build.device)], build));
  }
  return begun;
}

Program::Outcome Program::run(Devices devices, std::string_view options, const Step& step) {
  Outcome worst = Outcome::success;
  for (DeviceBuild& build : begin(devices, options)) {
    worst = std::max(worst, attempt(build, [&] { return step(build); }));
    const std::lock_guard lock(mutex_);
    std::swap(builds_[index_of(*build.device)], build);
  }
  return worst;
}

/// Under the lock.
std::vector<std::shared_ptr<LoadedProgram>> Program::executables() const {
  std::vector<std::shared_ptr<LoadedProgram>> found;
  for (const DeviceBuild& build : builds_) {
    if (build.loaded) {
      found.push_back(build.loaded);
    }
  }
  require(!found.empty(), CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
  return found;
}

std::vector<std::string> Program::kernel_names() const {
  const std::lock_guard lock(mutex_);
  const auto built = executables();
  std::vector<std::string> names;
  for (const KernelSignature& kernel : built.front()->module().kernels) {
    const auto has_it = [&](const std::shared_ptr<LoadedProgram>& other) {
      const std::vector<KernelSignature>& kernels = other->module().kernels;
      const auto found = std::ranges::find(kernels, kernel.name, &KernelSignature::name);
      return found != kernels.end() && have_same_arguments(*found, kernel);
    };
    if (std::all_of(built.begin() + 1, built.end(), has_it)) {
      names.push_back(kernel.name);
    }
  }
  return names;
}

std::vector<std::shared_ptr<LoadedProgram>> Program::attach_kernel() {
  const std::lock_guard lock(mutex_);
  auto built = executables();
  ++kernel_count_;
  return built;
}

void Program::detach_kernel() {
  const std::lock_guard lock(mutex_);
  --kernel_count_;
}

}  // namespace weft
