// Until it is lowered, a gang call is one of `weft.gang_call.WIDTH(active, count, shared, own)`.
// `count` is that of the shared operands, and the callee is the first of them.
#include "compiler/ir/gang_calls.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/instructions.hpp"

namespace weft {
namespace {

using namespace llvm;

constexpr StringLiteral name_prefix = "weft.gang_call.";
constexpr unsigned first_shared_operand = 2;

/// Room for 32 lanes of 64 bits.
constexpr std::uint64_t array_bytes = 256;
constexpr std::uint64_t array_alignment = 64;

unsigned width_of(const Value* mask) {
  const auto* type = dyn_cast<FixedVectorType>(mask->getType());
  return type ? type->getNumElements() : 1;
}

Value* emit_call(IRBuilderBase& builder, ArrayRef<Value*> operands) {
  Value* active = operands.front();
  const FunctionCallee placeholder = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      (name_prefix + Twine(width_of(active))).str(),
      FunctionType::get(active->getType(), /*isVarArg=*/true));
  CallInst* call = builder.CreateCall(placeholder, operands);
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  call->addFnAttr(Attribute::NoMerge);
  return call;
}

unsigned first_own_operand(const CallInst& call) {
  return first_shared_operand + cast<ConstantInt>(call.getArgOperand(1))->getZExtValue();
}

/// A shared operand is a vector if each work-item has kept its own copy across a barrier.
Value* shared_value(IRBuilderBase& builder, Value* operand, Value* lanes) {
  if (!operand->getType()->isVectorTy()) return operand;
  return builder.CreateExtractElement(
      operand, builder.CreateBinaryIntrinsic(Intrinsic::cttz, lanes, builder.getTrue()));
}

void lower(CallInst& call, Value* arrays) {
  IRBuilder<> builder(&call);
  Value* active = call.getArgOperand(0);
  const unsigned width = width_of(active);
  Type* bits = builder.getIntNTy(width);
  Value* lanes = builder.CreateZExt(builder.CreateBitCast(active, bits), builder.getInt32Ty());

  const SmallVector<Value*> operands(call.args());
  const unsigned first_own = first_own_operand(call);
  SmallVector<Value*> arguments;
  for (Value* shared : ArrayRef(operands).take_front(first_own).drop_front(first_shared_operand)) {
    arguments.push_back(shared_value(builder, shared, lanes));
  }
  arguments.push_back(lanes);
  for (const auto [index, own] : enumerate(drop_begin(operands, first_own))) {
    const bool is_ready = width == 1 || own->getType()->isVectorTy();
    arguments.push_back(builder.CreatePtrAdd(arrays, builder.getInt64(index * array_bytes)));
    builder.CreateAlignedStore(is_ready ? own : builder.CreateVectorSplat(width, own),
                               arguments.back(), Align(array_alignment));
  }

  const auto types = map_to_vector(drop_begin(arguments), std::mem_fn(&Value::getType));
  CallInst* plain = builder.CreateCall(FunctionType::get(builder.getInt32Ty(), types, false),
                                       arguments.front(), ArrayRef(arguments).drop_front());
  plain->setOnlyAccessesInaccessibleMemOrArgMem();
  plain->setDoesNotThrow();
  plain->addFnAttr(Attribute::NoMerge);
  replace_and_erase(call, builder.CreateBitCast(builder.CreateTrunc(plain, bits), call.getType()));
}

}  // namespace

Value* create_gang_call(IRBuilderBase& builder, Value* callee, ArrayRef<Value*> shared,
                        ArrayRef<Value*> own) {
  SmallVector<Value*> operands = {builder.getTrue(), builder.getInt32(1 + shared.size()), callee};
  append_range(operands, shared);
  append_range(operands, own);
  return emit_call(builder, operands);
}

bool is_gang_call(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName().starts_with(name_prefix);
}

Value* widen_gang_call(IRBuilderBase& builder, const CallInst& call, Value* active,
                       function_ref<Value*(Value*)> widen) {
  SmallVector<Value*> operands = {active};
  for (Value* operand : drop_begin(call.args())) operands.push_back(widen(operand));
  return emit_call(builder, operands);
}

void lower_gang_calls(Function& entry) {
  SmallVector<CallInst*> calls = all_of_kind<CallInst>(entry);
  erase_if(calls, [](const CallInst* call) { return !is_gang_call(*call); });
  if (calls.empty()) return;

  unsigned array_count = 0;
  for (const CallInst* call : calls) {
    array_count = std::max(array_count, call->arg_size() - first_own_operand(*call));
  }
  IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
  AllocaInst* arrays =
      builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), array_count * array_bytes));
  arrays->setAlignment(Align(array_alignment));
  for (CallInst* call : calls) lower(*call, arrays);
}

}  // namespace weft
