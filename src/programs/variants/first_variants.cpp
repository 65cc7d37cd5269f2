// Chooses the tier and the facts of a variant that a launch is waiting for.
#include "programs/variants/first_variants.hpp"

#include <algorithm>

#include "programs/variants/facts.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/settings.hpp"

namespace weft {
namespace {

/// So many variants get their own launch's facts, and so many any facts at all.
constexpr std::size_t most_specific = 3;
constexpr std::size_t most_with_facts = 8;

/// Code for groups of any size keeps room for the largest, which is too much with more private
/// memory than this.
constexpr std::uint64_t large_private_bytes = 64 << 10;

std::optional<Tier> forced_tier(const Module& module) {
  const std::string_view name = setting(Setting::tier);
  if (name == "scalar" || module.unoptimized) {
    return Tier::scalar;
  }
  if (name == "quick" || !setting(Setting::check).empty()) {
    return Tier::quick;
  }
  return name == "tuned" ? std::optional(Tier::tuned) : std::nullopt;
}

/// The compiler wraps it round.
std::uint32_t forced_plan(Tier tier) {
  return tier == Tier::tuned ? number_setting(Setting::plan).value_or(0) : 0;
}

/// WEFT_FACTS lets tests reach the general variants that real programs get only in time.
LaunchFacts allowed_facts(const KernelSignature& kernel, const LaunchDescription& launch,
                          bool is_tuned) {
  const std::string_view allowed = setting(Setting::facts);
  if (allowed == "none") {
    return {};
  }
  LaunchFacts cheap = cheap_facts(kernel, launch);
  LaunchFacts facts = is_tuned ? all_facts(kernel, launch) : cheap;
  if (allowed == "flags") {
    facts.local_size = {};
    facts.global_size = cheap.global_size;
    facts.known = std::move(cheap.known);
  }
  return facts;
}

}  // namespace

FirstVariants::FirstVariants(const CodeSupply& supply)
    : supply_(supply), forced_tier_(forced_tier(*supply.program().module)) {}

/// Most launches have one dimension, unless the kernel's required size has more.
std::optional<Variant> FirstVariants::guess() const {
  const KernelSignature& kernel = supply_.signature();
  const std::array<std::uint32_t, 3>& group = kernel.required_local_size;
  const auto has_format = [](const Argument& argument) {
    return argument.kind == ArgumentKind::image || argument.kind == ArgumentKind::sampler;
  };
  if (forced_tier_ || (kernel.usage.groups && group[0] == 0) ||
      std::ranges::any_of(kernel.arguments, has_format)) {
    return std::nullopt;
  }
  LaunchBlock block{.num_groups = {1, 1, 1},
                    .work_dim = group[2] > 1   ? 3U
                                : group[1] > 1 ? 2U
                                               : 1U};
  for (std::size_t axis = 0; axis < group.size(); ++axis) {
    block.global_size[axis] = block.local_size[axis] = std::max(group[axis], 1U);
  }
  return Variant{.facts = allowed_facts(kernel, {.block = block, .small_buffers = true}, false)};
}

LoadedVariant FirstVariants::make_for(const LaunchDescription& launch) {
  const LaunchFacts facts = facts_for(launch);
  if (forced_tier_) {
    const bool checked = !setting(Setting::check).empty() &&
                         supply_.program().target.kind == DeviceKind::cpu &&
                         supply_.signature().name != variable_initializer_name;
    return supply_.get({*forced_tier_, forced_plan(*forced_tier_), facts, checked});
  }
  try {
    return supply_.get({.tier = Tier::quick, .facts = facts});
  } catch (const Error& error) {
    // The scalar tier asks far less of the compiler, and a slow result is better than none.
    log(LogLevel::error, "%s; trying the scalar tier", error.what());
    return supply_.get({.tier = Tier::scalar, .facts = facts});
  }
}

LaunchFacts FirstVariants::facts_for(const LaunchDescription& launch) {
  const KernelSignature& kernel = supply_.signature();
  LaunchFacts own = allowed_facts(kernel, launch, forced_tier_ == Tier::tuned);
  if (++count_ == 1) {
    common_ = own;
  }
  weaken(common_, kernel, launch);
  if (count_ <= most_specific) {
    return own;
  }
  LaunchFacts facts = count_ <= most_with_facts ? common_ : LaunchFacts{};
  if (kernel.private_bytes > large_private_bytes) {
    facts.local_size = own.local_size;
  }
  return facts;
}

}  // namespace weft
