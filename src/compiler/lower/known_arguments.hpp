// Replaces the arguments that are the same in every launch of a variant by their values.
#pragma once

#include <llvm/IR/Function.h>

#include "contract/variant.hpp"

namespace weft {

/// Requires: `kernel` reads its parameters directly, as it does after SROA.
/// Ensures:  known integers and samplers are constants, and so are loads of the known parts of
///           structs and images.
void apply_known_arguments(llvm::Function& kernel, const LaunchFacts& facts);

/// Replaces the loads through `slot`, which points to the slot of kernel argument number
/// `argument`, whose bytes are all known.
void fold_known_loads(llvm::Value& slot, unsigned argument, const LaunchFacts& facts);

}  // namespace weft
