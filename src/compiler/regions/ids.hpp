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

/// For a kernel that runs group by group: global ids become sums of group and local ids.
void spell_out_ids(llvm::Function& kernel, const LaunchFacts& facts, unsigned sub_group_size);

/// The size of the current group, as a constant where the facts allow.
llvm::Value* local_size(llvm::IRBuilderBase& builder, unsigned dimension, const LaunchFacts& facts);

}  // namespace weft
