// Widens loads and stores, choosing for each group the cheapest way that its shape allows.
#pragma once

#include <vector>

#include "compiler/vectorize/access_groups.hpp"
#include "compiler/vectorize/gang_builder.hpp"

namespace weft {

class MemoryWidener {
 public:
  explicit MemoryWidener(GangBuilder& builder) : builder_(builder), strides_(builder.shapes) {}

  void begin_block(llvm::BasicBlock& block);

  /// Returns false, having done nothing, unless `instruction` is a plain load or store.
  bool emit(llvm::Instruction& instruction, const Mask& mask);

 private:
  GangBuilder& builder_;
  LikelyStrides strides_;
  std::vector<AccessGroup> groups_;
  llvm::DenseMap<const llvm::Instruction*, const AccessGroup*> led_by_;
};

}  // namespace weft
