// Values of a region that can be computed before it runs.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace weft {

/// What such a value is computed from.
struct Inputs {
  unsigned ids = 0;    ///< Bit n is set if it depends on id n.
  bool group = false;  ///< It depends on a group id.
};

/// Nothing unless `value` is short, harmless arithmetic on parameters and the group's state.
std::optional<Inputs> entry_inputs(llvm::Value* value);

/// Computes such a value afresh, given a value for each of the region's parameters.
llvm::Value* compute_entry_value(llvm::IRBuilderBase& builder, llvm::Value* value,
                                 llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace weft
