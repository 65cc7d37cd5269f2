#include "compiler/targets/nvptx/local_memory.hpp"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/primitives.hpp"
#include "contract/launch.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Lets neighbouring accesses merge into the widest that there is.
constexpr Align wide_alignment = Align::Constant<16>();

bool is_local_variable(const GlobalVariable& variable) {
  return variable.getAddressSpace() == local_space && !variable.isDeclaration() &&
         variable.isConstantUsed();
}

Align alignment_of(const GlobalVariable& variable) {
  const DataLayout& layout = variable.getDataLayout();
  const Align own = layout.getPreferredAlign(&variable);
  // Padding is free only where it cannot push a group past the size that it was promised.
  const bool fills_whole_units =
      isAligned(wide_alignment, layout.getTypeAllocSize(variable.getValueType()));
  return fills_whole_units ? std::max(own, wide_alignment) : own;
}

std::uint64_t padded_size(const GlobalVariable& variable) {
  return alignTo(variable.getDataLayout().getTypeAllocSize(variable.getValueType()),
                 alignment_of(variable));
}

GlobalVariable* create_shared(Module& module, std::uint64_t bytes, Align alignment, bool defined) {
  Type* type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  auto* variable = new GlobalVariable(
      module, type, false, defined ? GlobalValue::InternalLinkage : GlobalValue::ExternalLinkage,
      defined ? UndefValue::get(type) : nullptr, defined ? "local_copies" : "dynamic_local",
      nullptr, GlobalValue::NotThreadLocal, local_space);
  variable->setAlignment(alignment);
  return variable;
}

void copy_for_each_group(IRBuilderBase& builder, GlobalVariable& variable, GroupInBlock group) {
  const std::uint64_t stride = padded_size(variable);
  GlobalVariable* copies =
      create_shared(*variable.getParent(), stride * group.count, alignment_of(variable), true);
  Value* own = builder.CreateInBoundsPtrAdd(
      copies, builder.CreateMul(group.index, builder.getInt64(stride)));
  convertUsersOfConstantsToInstructions({&variable});
  variable.replaceUsesWithIf(own, [](const Use& use) { return isa<Instruction>(use.getUser()); });
}

/// Rounding tells the optimiser what the launch ABI promises: offsets are small and aligned.
Value* as_offset(IRBuilderBase& builder, Value* value) {
  constexpr std::uint64_t limit = 1 << 20;
  return builder.CreateAnd(value, limit - max_alignment);
}

void place_arguments(IRBuilderBase& builder, GroupInBlock group, Value* dynamic_bytes) {
  Function& kernel = *builder.GetInsertBlock()->getParent();
  Value* base = nullptr;
  for (llvm::Argument& argument : kernel.args()) {
    if (!names_local_memory(argument)) continue;
    kernel.removeParamAttrs(
        argument.getArgNo(),
        AttributeMask(kernel.getAttributes().getParamAttrs(argument.getArgNo())));
    if (argument.use_empty()) continue;
    if (!base) {
      Value* stride =
          as_offset(builder, builder.CreateAdd(dynamic_bytes, builder.getInt64(max_alignment - 1)));
      base =
          builder.CreatePtrAdd(create_shared(*kernel.getParent(), 0, Align(max_alignment), false),
                               builder.CreateMul(group.index, stride));
    }
    Value* offset = builder.CreatePtrToInt(&argument, builder.getInt64Ty());
    argument.replaceUsesWithIf(builder.CreatePtrAdd(base, as_offset(builder, offset)),
                               [&](const Use& use) { return use.getUser() != offset; });
  }
}

}  // namespace

bool names_local_memory(const Value& value) {
  if (const auto* expression = dyn_cast<ConstantExpr>(&value)) {
    return any_of(expression->operands(),
                  [](const Value* operand) { return names_local_memory(*operand); });
  }
  return isa<GlobalVariable, llvm::Argument>(value) &&
         value.getType() == PointerType::get(value.getContext(), local_space);
}

std::uint64_t static_local_bytes(const Module& module) {
  std::uint64_t bytes = 0;
  for (const GlobalVariable& variable : module.globals()) {
    if (is_local_variable(variable)) bytes += padded_size(variable);
  }
  return bytes;
}

void place_local_memory(IRBuilderBase& builder, GroupInBlock group, Value* dynamic_bytes) {
  const SmallVector<GlobalVariable*> variables(make_pointer_range(
      make_filter_range(builder.GetInsertBlock()->getModule()->globals(), is_local_variable)));
  for (GlobalVariable* variable : variables) {
    variable->setAlignment(alignment_of(*variable));
    if (group.count > 1) copy_for_each_group(builder, *variable, group);
  }
  place_arguments(builder, group, dynamic_bytes);
}

}  // namespace weft::nvptx
