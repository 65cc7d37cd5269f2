// Takes vectors and aggregates a part at a time.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft {

/// Of a vector, an array or a struct.
inline std::uint64_t member_count(const llvm::Type* type) {
  if (const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    return vector->getNumElements();
  return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
}

/// A value of `type`, which may be a scalar. `compute` makes one component of it, and is given a
/// function that takes the same component from an operand.
llvm::Value* for_each_component(llvm::IRBuilderBase& builder, llvm::Type* type, auto compute) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type);
  llvm::Value* result = llvm::PoisonValue::get(type);
  for (unsigned index = 0; index < (vector ? vector->getNumElements() : 1); ++index) {
    llvm::Value* component = compute([&](llvm::Value* operand) {
      return operand->getType()->isVectorTy() ? builder.CreateExtractElement(operand, index)
                                              : operand;
    });
    result = vector ? builder.CreateInsertElement(result, component, index) : component;
  }
  return result;
}

}  // namespace weft
