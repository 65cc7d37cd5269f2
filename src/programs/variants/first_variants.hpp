// The variants that launches wait for, before any tuning.
#pragma once

#include <cstddef>
#include <optional>

#include "programs/variants/code_supply.hpp"

namespace weft {

/// Makes one kernel's first variants. Each is for a launch that none before it could run, so a
/// kernel whose launches keep changing gets more and more general ones.
class FirstVariants {
 public:
  explicit FirstVariants(const CodeSupply& supply);

  /// False if a setting or -cl-opt-disable has fixed the tier.
  bool allow_tuning() const { return !forced_tier_; }

  /// The variant that a first launch is likely to need, if the kernel's signature tells.
  std::optional<Variant> guess() const;

  /// Throws Error.
  LoadedVariant make_for(const LaunchDescription& launch);

 private:
  LaunchFacts facts_for(const LaunchDescription& launch);

  const CodeSupply& supply_;
  std::optional<Tier> forced_tier_;
  std::size_t count_ = 0;
  LaunchFacts common_;  ///< To all the launches that have needed a variant.
};

}  // namespace weft
