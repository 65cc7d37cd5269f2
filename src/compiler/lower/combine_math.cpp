#include "compiler/lower/combine_math.hpp"

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/instructions.hpp"
#include "compiler/ir/mangling.hpp"
#include "compiler/ir/math_instructions.hpp"
#include "compiler/ir/primitives.hpp"
#include "contract/targets.hpp"

namespace weft {
namespace {

using namespace llvm;

/// How deep two angles are compared: enough for `2 * M_PI * k / n` written out twice.
constexpr unsigned comparison_depth = 4;
/// How many later sines or cosines are searched for a partner.
constexpr unsigned search_window = 8;

/// The type of the argument, if `value` calls the builtin `name`. Only the symbol may decide this:
/// whether the builtin has its body yet follows the order of inlining, which differs by variant.
std::optional<ParameterType> argument_of(const Value* value, StringRef name) {
  const auto* call = dyn_cast<CallInst>(value);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !call->getType()->isFPOrFPVectorTy()) return {};
  const std::optional<BuiltinName> builtin = demangle(callee->getName());
  if (!builtin || builtin->name != name || builtin->parameters.size() != 1) return {};
  return builtin->parameters[0];
}

Value* call_builtin(IRBuilder<>& builder, const BuiltinName& name, ArrayRef<Value*> arguments) {
  SmallVector<Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  Module& module = *builder.GetInsertBlock()->getModule();
  auto* type = FunctionType::get(types[0], types, false);
  return builder.CreateCall(module.getOrInsertFunction(mangle(name), type), arguments);
}

void multiply_by_rsqrt(BinaryOperator& division) {
  const auto type = argument_of(division.getOperand(1), "sqrt");
  if (!type || type->element != "f" || !division.getOperand(1)->hasOneUse()) return;
  auto& root = cast<CallInst>(*division.getOperand(1));
  IRBuilder<> builder(&root);
  Value* inverse = call_builtin(builder, {"rsqrt", {*type}}, root.getArgOperand(0));
  builder.SetInsertPoint(&division);
  replace_and_erase(division, builder.CreateFMulFMF(division.getOperand(0), inverse, &division));
  root.eraseFromParent();
}

bool same_value(const Value* left, const Value* right, unsigned depth) {
  if (left == right) return true;
  if (depth == 0 || !isa<BinaryOperator, UnaryOperator, CastInst>(left)) return false;
  const auto& first = cast<Instruction>(*left);
  const auto* second = dyn_cast<Instruction>(right);
  return second && first.isSameOperationAs(second) &&
         all_of(first.operands(), [&](const Use& operand) {
           return same_value(operand, second->getOperand(operand.getOperandNo()), depth - 1);
         });
}

struct Wave {
  CallInst* call;  ///< Null once it has been replaced.
  bool is_sine;
  ParameterType type;
};

void share_reduction(Wave& first, Wave& second) {
  BasicBlock& entry = first.call->getFunction()->getEntryBlock();
  Type* type = first.call->getType();
  Value* slot = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);

  IRBuilder<> builder(first.call);
  ParameterType pointer = first.type;
  pointer.is_pointer = true;
  pointer.address_space = generic_space;
  Value* address = builder.CreateAddrSpaceCast(slot, builder.getPtrTy(generic_space));
  Value* sine = call_builtin(builder, {"sincos", {first.type, pointer}},
                             {first.call->getArgOperand(0), address});
  Value* cosine = builder.CreateLoad(type, slot);
  for (Wave* wave : {&first, &second}) {
    replace_and_erase(*std::exchange(wave->call, nullptr), wave->is_sine ? sine : cosine);
  }
}

void pair_sines_with_cosines(BasicBlock& block) {
  SmallVector<Wave> waves;
  for (Instruction& instruction : block) {
    for (const bool is_sine : {true, false}) {
      const auto type = argument_of(&instruction, is_sine ? "sin" : "cos");
      if (type) waves.push_back({cast<CallInst>(&instruction), is_sine, *type});
    }
  }
  for (auto [index, first] : enumerate(waves)) {
    for (Wave& second : MutableArrayRef(waves).drop_front(index + 1).take_front(search_window)) {
      if (first.call && second.call && first.is_sine != second.is_sine &&
          same_value(first.call->getArgOperand(0), second.call->getArgOperand(0),
                     comparison_depth)) {
        share_reduction(first, second);
      }
    }
  }
}

}  // namespace

void combine_math(Function& function, const Target& target) {
  const Module& module = *function.getParent();
  if (has_option(module, "weft.opt-disable")) return;
  for (BasicBlock& block : function) pair_sines_with_cosines(block);

  const bool has_rsqrt = target.kind != DeviceKind::cpu || has_math_instructions(target);
  if (!has_rsqrt || has_option(module, "weft.correctly-rounded")) return;
  for (BinaryOperator* operation : all_of_kind<BinaryOperator>(function)) {
    if (operation->getOpcode() == Instruction::FDiv) multiply_by_rsqrt(*operation);
  }
}

}  // namespace weft
