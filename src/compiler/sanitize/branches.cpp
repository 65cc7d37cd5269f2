#include "compiler/sanitize/branches.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft {

using namespace llvm;

BasicBlock* enter_if(IRBuilderBase& builder, Value* condition) {
  BasicBlock* tester = builder.GetInsertBlock();
  const DebugLoc location = builder.getCurrentDebugLocation();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), false));
  builder.SetCurrentDebugLocation(location);
  return tester;
}

void run_only_if(Instruction& instruction, Value* condition) {
  IRBuilder<> builder(&instruction);
  BasicBlock* tester = enter_if(builder, condition);
  BasicBlock* rest = instruction.getParent();
  instruction.moveBefore(builder.GetInsertPoint());
  if (instruction.use_empty()) return;

  builder.SetInsertPoint(rest, rest->begin());
  PHINode* result = builder.CreatePHI(instruction.getType(), 2);
  instruction.replaceAllUsesWith(result);
  result->addIncoming(&instruction, instruction.getParent());
  result->addIncoming(Constant::getNullValue(instruction.getType()), tester);
}

}  // namespace weft
