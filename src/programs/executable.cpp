// Gives each kernel of a module its own set of variants.
#include "programs/executable.hpp"

#include "programs/usage_journal.hpp"
#include "programs/variants/kernel_variants.hpp"
#include "support/settings.hpp"

namespace weft {
namespace {

const KernelSignature& initializer_signature() {
  // Never destroyed: our threads may outlive the host's static destructors.
  static const auto* const signature = new KernelSignature{.name = variable_initializer_name};
  return *signature;
}

}  // namespace

Executable::Executable(SharedModule module, Target target, Loader loader)
    : module_(std::move(module)) {
  const auto program = place_program(module_, std::move(target), std::move(loader));
  identity_ = program->identity();
  const std::size_t count = module_->kernels.size() + (module_->variable_bytes != 0 ? 1 : 0);
  for (std::size_t kernel = 0; kernel < count; ++kernel) {
    kernels_.push_back(std::make_shared<KernelVariants>(CodeSupply(program, signature(kernel))));
  }
}

Executable::~Executable() = default;

Choice Executable::choose(std::size_t kernel, const LaunchDescription& launch) {
  if (const Choice choice = choose_loaded(kernel, launch); choice.code != nullptr) {
    return choice;
  }
  load(kernel, launch);
  return choose_loaded(kernel, launch);
}

Choice Executable::choose_loaded(std::size_t kernel, const LaunchDescription& launch) {
  Choice choice = kernels_[kernel]->choose(launch);
  if (is_recording_usage()) {
    choice.kernel = kernels_[kernel].get();
  }
  return choice;
}

bool Executable::is_loaded(std::size_t kernel, const LaunchDescription& launch) {
  return kernels_[kernel]->is_loaded(launch);
}

void Executable::load(std::size_t kernel, const LaunchDescription& launch) {
  kernels_[kernel]->load(launch);
}

void Executable::anticipate(std::size_t kernel) {
  if (!is_recording_usage() && setting(Setting::cache) == "on") {
    kernels_[kernel]->anticipate();
  }
}

const LoadedCode* Executable::relieve(std::size_t kernel, const LaunchDescription& launch) {
  return kernels_[kernel]->relieve(launch);
}

void Executable::report(const Choice& choice, std::chrono::nanoseconds time) {
  if (choice.wants_timing()) {
    choice.kernel->report(choice, time);
  }
  if (is_recording_usage()) {
    record_launch(*choice.code, time);
  }
}

const KernelSignature& Executable::signature(std::size_t kernel) const {
  return kernel == initializer() ? initializer_signature() : module_->kernels[kernel];
}

}  // namespace weft
