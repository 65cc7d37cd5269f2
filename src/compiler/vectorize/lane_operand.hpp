// An operand of an instruction that is repeated for each lane.
#pragma once

#include "compiler/vectorize/gang_builder.hpp"

namespace weft {

class LaneOperand {
 public:
  /// If the repetition is `unrolled`, all lanes are active and are asked for by constants.
  LaneOperand(GangBuilder& builder, llvm::Instruction& user, llvm::Value* operand, unsigned part,
              bool unrolled);

  llvm::Value* in_lane(GangBuilder& builder, llvm::Value* lane) const;

 private:
  unsigned part_;
  llvm::Value* root_ = nullptr;  ///< What all lanes share: the whole operand, or an address's root.
  // The rest comes from one of these.
  llvm::Value* reloaded_ = nullptr;
  llvm::Value* vector_ = nullptr;
  Values lanes_;
};

}  // namespace weft
