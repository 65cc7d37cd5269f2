// Keeps a masked store of a single lane away from LLVM's x86 back end.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::cpu {

/// LLVM 22 folds a truncation into such a store, and then turns it into a scalar store of the type
/// from before the truncation, which overwrites the bytes that follow.
///
/// Requires: no more optimisation, which could make another mask constant.
/// Ensures:  no register's worth of a masked store has a constant mask with one lane set.
void spell_out_lone_stores(llvm::Function& entry, unsigned register_bits);

}  // namespace weft::cpu
