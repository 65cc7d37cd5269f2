// Gets one kernel's variants from the cache or the compiler, and loads them on its device.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "programs/build.hpp"
#include "programs/loaded_code.hpp"
#include "support/hash.hpp"

namespace weft {

/// What the kernels of an Executable share.
struct ProgramOnDevice {
  SharedModule module;
  Target target;
  Loader loader;
  Digest key;  ///< Stands for the compiler, the IR and the machine.

  std::uint64_t identity() const { return key.low; }
};

std::shared_ptr<const ProgramOnDevice> place_program(SharedModule module, Target target,
                                                     Loader loader);

/// As the cache holds it.
struct CompiledVariant {
  KernelCode code;
  std::uint64_t compile_nanoseconds = 0;
};

/// How a variant takes its work-items, as its KernelCode says.
struct Gait {
  bool flat = false;
  std::array<std::uint32_t, 3> grain{1, 1, 1};
  std::uint32_t gang_size = 1;
};

struct LoadedVariant {
  Variant variant;
  std::shared_ptr<const LoadedCode> code;
  std::uint32_t plan_count = 1;
  std::chrono::nanoseconds compile_time{};
  Gait gait;
};

/// How a tournament stands, as later processes read it.
struct Verdict {
  LaunchFacts facts;  ///< Of the launches that it is for.
  bool is_exact = false;
  Variant winner;
  std::uint32_t plans_tried = 0;
  std::uint32_t plan_count = 0;
};

/// Has no state of its own, so any thread may use it.
class CodeSupply {
 public:
  /// `signature` must live as long as the program's module.
  CodeSupply(std::shared_ptr<const ProgramOnDevice> program, const KernelSignature& signature)
      : program_(std::move(program)), signature_(signature) {}

  const KernelSignature& signature() const { return signature_; }
  const ProgramOnDevice& program() const { return *program_; }

  /// Waits for the compiler if need be. Throws Error.
  LoadedVariant get(const Variant& variant) const;

  /// Its code is null if the variant is not in the cache.
  LoadedVariant get_cached(const Variant& variant) const;

  /// Returns whether that has added the variant to the cache. Throws Error.
  bool compile_ahead(const Variant& variant) const;

  /// Newest first.
  std::vector<Verdict> recall() const;
  void remember(const Verdict& verdict) const;

 private:
  /// For the log and the timeline: a step that has just ended.
  void note(const char* step, const Variant& variant, std::uint64_t start) const;
  Digest key_of(const Variant& variant) const;
  Digest key_of_verdicts() const;
  CompiledVariant compile(const Variant& variant) const;
  LoadedVariant load(const Variant& variant, CompiledVariant compiled) const;

  std::shared_ptr<const ProgramOnDevice> program_;
  const KernelSignature& signature_;
};

/// For the log: "quick", "tuned plan 2".
std::string name_of(const Variant& variant);

}  // namespace weft
