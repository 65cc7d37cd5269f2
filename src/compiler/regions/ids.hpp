// Expresses all of a work-item's ids by one kind, global or local, before the optimiser sees them.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "contract/variant.hpp"

namespace weft {

/// Whether the kernel calls a sub-group primitive.
bool uses_sub_groups(const llvm::Function& kernel);

/// Tries to leave a kernel that cannot see its groups, so that the range may be cut in any way.
/// If groups share nothing and have a known size, their ids are just bits of the global id.
bool fuse_groups(llvm::Function& kernel, const LaunchFacts& facts);

/// Every global id in `dimension` is below this.
std::uint64_t global_id_limit(const LaunchFacts& facts, unsigned dimension);

/// In 32 bits if ids are small, and otherwise in 64.
llvm::Value* global_id_from_local(llvm::IRBuilderBase& builder, unsigned dimension,
                                  llvm::Value* local_id, const LaunchFacts& facts);

/// The size of the current group, as a constant where the facts allow.
llvm::Value* local_size(llvm::IRBuilderBase& builder, unsigned dimension, const LaunchFacts& facts);

}  // namespace weft
