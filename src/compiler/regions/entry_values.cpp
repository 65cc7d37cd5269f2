#include "compiler/regions/entry_values.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/analysis/addresses.hpp"
#include "compiler/analysis/first_lane.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/regions/body.hpp"

namespace weft {
namespace {

using namespace llvm;

constexpr unsigned max_operations = 48;

bool is_harmless(Instruction& instruction) {
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    const auto* root = dyn_cast<llvm::Argument>(decompose_address(load->getPointerOperand()).base);
    return root &&
           (root->hasByValAttr() || root == parameter(*load->getFunction(), Parameter::state_in));
  }
  return !isa<PHINode>(instruction) && isSafeToSpeculativelyExecute(&instruction);
}

}  // namespace

std::optional<Inputs> entry_inputs(Value* value) {
  Inputs inputs;
  SmallVector<Value*> pending{value};
  for (unsigned operations = 0; !pending.empty();) {
    Value* next = pending.pop_back_val();
    if (auto* argument = dyn_cast<llvm::Argument>(next)) {
      for (unsigned dimension = 0; dimension < 3; ++dimension) {
        if (argument == id_parameter(*argument->getParent(), dimension)) {
          inputs.ids |= 1U << dimension;
        }
      }
    } else if (auto* instruction = dyn_cast<Instruction>(next)) {
      if (++operations > max_operations || !is_harmless(*instruction)) return std::nullopt;
      inputs.group |= is_primitive(instruction, Primitive::group_id);
      if (!is_first_lane(instruction)) append_range(pending, instruction->operands());
    }
  }
  return inputs;
}

/// Flags such as `nsw` go, as they may have held only where the value stood.
Value* compute_entry_value(IRBuilderBase& builder, Value* value, ArrayRef<Value*> arguments) {
  if (const auto* argument = dyn_cast<llvm::Argument>(value)) {
    return arguments[argument->getArgNo()];
  }
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction) return value;
  Instruction* copy = instruction->clone();
  for (Use& operand : copy->operands()) {
    operand.set(compute_entry_value(builder, operand, arguments));
  }
  copy->dropPoisonGeneratingAnnotations();
  return builder.Insert(copy);
}

}  // namespace weft
