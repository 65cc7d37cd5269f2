// Shortens the loop over work-items for a region that does all its work under `if (id < bound)`.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <array>

namespace weft {

/// Beyond these limits, a work-item would only compute what the whole group shares. The later
/// steps of a reduction are mostly such items.
class ActiveItems {
 public:
  /// Requires: a region over local or linear ids that does not track items.
  explicit ActiveItems(llvm::Function& region);

  /// Narrows the number of items to run along `dimension`, but never to none.
  llvm::Value* limit(llvm::IRBuilderBase& builder, unsigned dimension, llvm::Value* size,
                     llvm::ArrayRef<llvm::Value*> arguments) const;

 private:
  struct Bound {
    llvm::Value* value;  ///< An entry value, the same in the whole group.
    bool is_signed;
    bool is_inclusive;
  };

  void learn(llvm::Function& region, llvm::Value* condition, bool holds);

  std::array<llvm::SmallVector<Bound, 1>, 3> bounds_;
  bool does_nothing_ = false;
};

}  // namespace weft
