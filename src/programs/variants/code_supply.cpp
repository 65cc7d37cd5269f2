// The cache's keys for kernels, and the requests behind them.
#include "programs/variants/code_supply.hpp"

#include <algorithm>
#include <cinttypes>

#include "contract/opencl.hpp"
#include "contract/wire.hpp"
#include "programs/cache/cache.hpp"
#include "programs/cache/processor_identity.hpp"
#include "programs/client/location.hpp"
#include "programs/client/pool.hpp"
#include "programs/usage_journal.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/timeline.hpp"

namespace weft {
namespace {

constexpr std::size_t most_verdicts = 16;

template <class T>
std::optional<T> find_in_cache(const Digest& key) {
  return wire::decode<T>(cache::load(key).value_or(""));
}

}  // namespace

std::shared_ptr<const ProgramOnDevice> place_program(SharedModule module, Target target,
                                                     Loader loader) {
  // Machines that share a cache may have unlike processors, and the compiler tunes for its own.
  const Digest key =
      hash(wire::encode(compiler_identity(), hash(module->ir), target, processor_identity()));
  return std::make_shared<ProgramOnDevice>(
      ProgramOnDevice{std::move(module), std::move(target), std::move(loader), key});
}

LoadedVariant CodeSupply::get(const Variant& variant) const {
  LoadedVariant cached = get_cached(variant);
  return cached.code ? std::move(cached) : load(variant, compile(variant));
}

LoadedVariant CodeSupply::get_cached(const Variant& variant) const {
  const std::uint64_t start = nanoseconds_now();
  auto cached = find_in_cache<CompiledVariant>(key_of(variant));
  if (!cached) {
    return {variant};
  }
  note("cache hit:", variant, start);
  return load(variant, std::move(*cached));
}

bool CodeSupply::compile_ahead(const Variant& variant) const {
  if (cache::load(key_of(variant))) {
    return false;
  }
  compile(variant);
  return cache::load(key_of(variant)).has_value();
}

CompiledVariant CodeSupply::compile(const Variant& variant) const {
  const Digest key = key_of(variant);
  const cache::Claim claim(key);
  if (auto cached = find_in_cache<CompiledVariant>(key)) {
    return std::move(*cached);
  }
  log(LogLevel::info, "compiling kernel %s (%s)", signature_.name.c_str(),
      name_of(variant).c_str());
  const std::uint64_t start = nanoseconds_now();
  Reply reply = ask_compiler(
      {.kernel = KernelRequest{program_->module->ir, signature_, program_->target, variant}});
  if (!reply.kernel) {
    fail(CL_OUT_OF_RESOURCES, "cannot compile kernel " + signature_.name + ": " + reply.error);
  }
  note("compiled", variant, start);
  CompiledVariant compiled{std::move(*reply.kernel), nanoseconds_now() - start};
  cache::store(key, wire::encode(compiled));
  return compiled;
}

LoadedVariant CodeSupply::load(const Variant& variant, CompiledVariant compiled) const {
  const std::uint32_t plan_count = std::max(compiled.code.plan_count, 1U);
  const Gait gait{compiled.code.flat, compiled.code.grain, compiled.code.gang_size};
  std::shared_ptr<const LoadedCode> loaded = program_->loader(signature_, std::move(compiled.code));
  if (is_recording_usage()) {
    record_load(*loaded, program_->identity(),
                {program_->module->ir, signature_, program_->target, variant});
  }
  return {variant, std::move(loaded), plan_count,
          std::chrono::nanoseconds(compiled.compile_nanoseconds), gait};
}

std::vector<Verdict> CodeSupply::recall() const {
  return find_in_cache<std::vector<Verdict>>(key_of_verdicts()).value_or(std::vector<Verdict>{});
}

void CodeSupply::remember(const Verdict& verdict) const {
  const cache::Claim claim(key_of_verdicts());
  std::vector<Verdict> verdicts = recall();
  std::erase_if(verdicts, [&](const Verdict& old) { return old.facts == verdict.facts; });
  verdicts.insert(verdicts.begin(), verdict);
  verdicts.resize(std::min(verdicts.size(), most_verdicts));
  cache::store(key_of_verdicts(), wire::encode(verdicts));
}

void CodeSupply::note(const char* step, const Variant& variant, std::uint64_t start) const {
  const std::uint64_t end = nanoseconds_now();
  const std::string text = step + (" kernel " + signature_.name + " (" + name_of(variant) + ")");
  log(LogLevel::info, "%s in %" PRIu64 " ms", text.c_str(), (end - start) / 1'000'000);
  if (timeline::is_on()) {
    timeline::write(
        {.kind = timeline::Kind::build, .begin = start, .end = end, .amount = program_->identity()},
        text);
  }
}

Digest CodeSupply::key_of(const Variant& variant) const {
  return hash(wire::encode(program_->key, signature_.name, variant));
}

Digest CodeSupply::key_of_verdicts() const {
  return hash(wire::encode(program_->key, signature_.name));
}

std::string name_of(const Variant& variant) {
  if (variant.tier == Tier::tuned) {
    return "tuned plan " + std::to_string(variant.plan);
  }
  return variant.tier == Tier::quick ? "quick" : "scalar";
}

}  // namespace weft
