// Loads or stores of neighbouring fields, which are widened together.
#pragma once

#include <llvm/IR/Instructions.h>

#include <vector>

#include "compiler/analysis/addresses.hpp"
#include "compiler/analysis/likely_stride.hpp"

namespace weft {

/// No group spans more.
inline constexpr std::int64_t max_element_bytes = 128;

/// The x, y, z and w of `a[i]` are four strided accesses, but together they cover whole vectors.
/// Members have one base and one size, and lie within one element's distance of each other.
struct AccessGroup {
  Address address;                                   ///< Of the first member.
  llvm::SmallVector<llvm::Instruction*, 4> members;  ///< In the order of their block.
  llvm::SmallVector<std::int64_t, 4> displacements;  ///< Of each, from the base.

  bool is_store() const { return llvm::isa<llvm::StoreInst>(members.front()); }
  /// The member in whose place the whole group may run.
  llvm::Instruction* leader() const { return is_store() ? members.back() : members.front(); }
};

/// Puts each load and store of `block` that is not atomic in a group.
std::vector<AccessGroup> group_accesses(llvm::BasicBlock& block, const Shapes& shapes,
                                        LikelyStrides& strides);

}  // namespace weft
