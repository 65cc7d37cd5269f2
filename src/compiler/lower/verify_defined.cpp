#include "compiler/lower/verify_defined.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "compiler/lower/define_operations.hpp"
#include "compiler/lower/drop_promises.hpp"
#include "compiler/lower/guard_division.hpp"
#include "compiler/lower/zero_undefined.hpp"

namespace weft {
namespace {

using namespace llvm;

/// SROA marks the members of what it has just split, which are in bounds if the whole is.
bool is_member_address(const Instruction& instruction) {
  const auto* address = dyn_cast<GetElementPtrInst>(&instruction);
  return address && address->hasAllConstantIndices();
}

/// Whether LLVM's answer holds for `instruction`. It fears the worst of memory, of calls and of
/// every bound that is not a constant.
bool llvm_can_tell(const Instruction& instruction) {
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst>(instruction) &&
         !instruction.isShift() && !isa<AddrSpaceCastInst>(instruction);
}

const char* fault_of(const Instruction& instruction) {
  if (isa<FreezeInst>(instruction)) return nullptr;
  if (uses_undefined(instruction)) return "an undefined operand";
  // The inliner drops a mask or a remainder that it finds needless, in more ways than can be
  // retraced. So without_partial_operations verifies bounds before it runs.
  if (is_partial(instruction) && !has_a_bound(instruction)) {
    return "no result for some operands";
  }
  if (is_unguarded_division(instruction)) return "a divisor that may trap";
  if (isa<UnreachableInst, AssumeInst>(instruction)) return "an assumption";
  const bool promises =
      (instruction.hasPoisonGeneratingAnnotations() && !is_member_address(instruction)) ||
      any_of(promising_metadata(), [&](unsigned kind) { return instruction.hasMetadata(kind); });
  if (promises) return "an unproved promise";
  if (llvm_can_tell(instruction) && canCreateUndefOrPoison(cast<Operator>(&instruction))) {
    return "a way to make poison";
  }
  return nullptr;
}

}  // namespace

Error fully_defined(const Function& function) {
  for (const Instruction& instruction : instructions(function)) {
    const char* fault = fault_of(instruction);
    if (!fault) continue;
    std::string text;
    raw_string_ostream(text) << "internal error: " << fault << " is left in" << instruction;
    return createStringError(text);
  }
  return Error::success();
}

}  // namespace weft
