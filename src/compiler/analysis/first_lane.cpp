#include "compiler/analysis/first_lane.hpp"

#include <llvm/IR/Module.h>

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral prefix = "weft.first_lane.i";

}  // namespace

Value* make_first_lane(IRBuilderBase& builder, Value* integer) {
  Type* type = integer->getType();
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      (prefix + Twine(type->getIntegerBitWidth())).str(), type, type);
  auto* function = cast<Function>(callee.getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setSpeculatable();
  return builder.CreateCall(callee, integer);
}

bool is_first_lane(const Value* value) {
  const auto* call = dyn_cast<CallInst>(value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  return callee && callee->getName().starts_with(prefix);
}

}  // namespace weft
