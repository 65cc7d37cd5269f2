#include "compiler/targets/gpu/local_memory.hpp"

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/primitives.hpp"
#include "contract/gpu_launch.hpp"

namespace weft::gpu {
namespace {

using namespace llvm;

/// Lets neighbouring accesses merge into the widest that there is.
constexpr Align wide_alignment = Align::Constant<16>();

constexpr StringLiteral dynamic_memory_name = "dynamic_local";

bool is_local_variable(const GlobalVariable& variable) {
  return variable.getAddressSpace() == local_space && !variable.isDeclaration() &&
         variable.isConstantUsed();
}

SmallVector<GlobalVariable*> local_variables(Module& module) {
  return to_vector(make_pointer_range(make_filter_range(module.globals(), is_local_variable)));
}

Align alignment_of(const GlobalVariable& variable) {
  const DataLayout& layout = variable.getDataLayout();
  const Align own = layout.getPreferredAlign(&variable);
  // One that divides the size needs no padding, which could push a group past its limit.
  const std::uint64_t bytes = layout.getTypeAllocSize(variable.getValueType());
  return std::max(own, commonAlignment(wide_alignment, bytes));
}

std::uint64_t padded_size(const GlobalVariable& variable) {
  return alignTo(variable.getDataLayout().getTypeAllocSize(variable.getValueType()),
                 alignment_of(variable));
}

GlobalVariable* create_shared(Module& module, StringRef name, std::uint64_t bytes,
                              Align alignment) {
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  auto* variable = new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage, nullptr,
                                      name, nullptr, GlobalValue::NotThreadLocal, local_space);
  variable->setAlignment(alignment);
  return variable;
}

/// Makes the kernel use, in place of `variable`, its group's part of `whole`.
void move_to_part(IRBuilderBase& builder, GlobalVariable& variable, GlobalVariable& whole,
                  Value* offset) {
  convertUsersOfConstantsToInstructions({&variable});
  Value* part = builder.CreatePtrAdd(&whole, offset);
  variable.replaceUsesWithIf(part, [&](const Use& use) {
    return isa<Instruction>(use.getUser()) && use.getUser() != part;
  });
}

void copy_for_each_group(IRBuilderBase& builder, GlobalVariable& variable, GroupInBlock group) {
  const std::uint64_t stride = padded_size(variable);
  GlobalVariable* copies = create_shared(*variable.getParent(), "local_copies",
                                         stride * group.count, alignment_of(variable));
  copies->setLinkage(GlobalValue::InternalLinkage);
  copies->setInitializer(UndefValue::get(copies->getValueType()));
  move_to_part(builder, variable, *copies,
               builder.CreateMul(group.index, builder.getInt64(stride)));
}

/// Rounding tells the optimiser what the launch ABI promises: offsets are small and aligned.
Value* as_offset(IRBuilderBase& builder, Value* value) {
  constexpr std::uint64_t limit = 1 << 20;
  return builder.CreateAnd(value, limit - max_alignment);
}

}  // namespace

bool names_local_memory(const Value& value) {
  if (const auto* expression = dyn_cast<ConstantExpr>(&value)) {
    return any_of(expression->operands(),
                  [](const Value* operand) { return names_local_memory(*operand); });
  }
  const auto* variable = dyn_cast<GlobalVariable>(&value);
  return variable && variable->getAddressSpace() == local_space;
}

bool uses_local_arguments(const Module& module) {
  const GlobalVariable* memory = module.getNamedGlobal(dynamic_memory_name);
  return memory && memory->isConstantUsed();
}

bool is_tile_copy(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  const auto* load = store ? dyn_cast<LoadInst>(store->getValueOperand()) : nullptr;
  return load && store->isSimple() && store->getPointerAddressSpace() == local_space &&
         load->getPointerAddressSpace() == global_space && load->hasOneUse() &&
         load->hasMetadata(LLVMContext::MD_invariant_load) &&
         load->getParent() == store->getParent();
}

Value* address_of_local_argument(IRBuilderBase& builder, Value* offset) {
  Module& module = *builder.GetInsertBlock()->getModule();
  GlobalVariable* memory = module.getNamedGlobal(dynamic_memory_name);
  if (!memory) memory = create_shared(module, dynamic_memory_name, 0, Align(max_alignment));
  return builder.CreatePtrAdd(memory, as_offset(builder, offset));
}

std::uint64_t static_local_bytes(const Module& module) {
  std::uint64_t bytes = 0;
  for (const GlobalVariable& variable : module.globals()) {
    if (is_local_variable(variable)) bytes += padded_size(variable);
  }
  return bytes;
}

void place_local_memory(IRBuilderBase& builder, GroupInBlock group, Value* dynamic_bytes) {
  Module& module = *builder.GetInsertBlock()->getModule();
  for (GlobalVariable* variable : local_variables(module)) {
    variable->setAlignment(alignment_of(*variable));
    if (group.count > 1) copy_for_each_group(builder, *variable, group);
  }
  if (group.count > 1 && uses_local_arguments(module)) {
    GlobalVariable& memory = *module.getNamedGlobal(dynamic_memory_name);
    Value* stride =
        as_offset(builder, builder.CreateAdd(dynamic_bytes, builder.getInt64(max_alignment - 1)));
    move_to_part(builder, memory, memory, builder.CreateMul(group.index, stride));
  }
}

void lay_out_variables(Module& module) {
  // In this order, none needs padding before it.
  SmallVector<GlobalVariable*> variables = local_variables(module);
  std::ranges::sort(variables, [](const GlobalVariable* a, const GlobalVariable* b) {
    return alignment_of(*a) > alignment_of(*b);
  });
  for (GlobalVariable* variable : variables) {
    variable->removeFromParent();
    module.insertGlobalVariable(variable);
  }
  const std::uint64_t bytes = static_local_bytes(module);
  if (bytes <= most_declared_local_bytes) return;

  GlobalVariable* whole = create_shared(
      module, "all_local", 0, std::max(alignment_of(*variables.front()), Align(max_alignment)));
  IRBuilder<> builder(module.getContext());
  const auto move = [&](GlobalVariable& part, std::uint64_t offset) {
    part.replaceAllUsesWith(builder.CreatePtrAdd(whole, builder.getInt64(offset)));
    part.eraseFromParent();
  };
  std::uint64_t end = 0;
  for (GlobalVariable* variable : variables) {
    move(*variable, std::exchange(end, end + padded_size(*variable)));
  }
  if (GlobalVariable* arguments = module.getNamedGlobal(dynamic_memory_name)) {
    move(*arguments, alignTo(bytes, max_alignment));
  }
}

}  // namespace weft::gpu
