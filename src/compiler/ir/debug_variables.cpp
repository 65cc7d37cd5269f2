#include "compiler/ir/debug_variables.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/instructions.hpp"
#include "compiler/ir/primitives.hpp"

namespace weft {
namespace {

using namespace llvm;

/// On an anchor: the variable, and the location of its declaration.
constexpr StringLiteral variable_metadata = "weft.variable";

struct Variable {
  Value* address;
  MDNode* description;
};

void take_private_variables(Function& kernel, SmallVectorImpl<Variable>& variables) {
  for (Instruction& instruction : instructions(kernel)) {
    for (DbgVariableRecord& record :
         make_early_inc_range(filterDbgVars(instruction.getDbgRecordRange()))) {
      if (!record.isDbgDeclare() || !isa_and_present<AllocaInst, Argument>(record.getAddress())) {
        continue;
      }
      variables.push_back(
          {record.getAddress(),
           MDNode::get(kernel.getContext(), {record.getVariable(), record.getDebugLoc().get()})});
      record.eraseFromParent();
    }
  }
}

/// These have no fixed address in the end, so they become variables of the kernel's own.
void take_shared_variables(Function& kernel, SmallVectorImpl<Variable>& variables) {
  LLVMContext& context = kernel.getContext();
  DISubprogram* scope = kernel.getSubprogram();
  SmallVector<Metadata*> remaining(scope->getUnit()->getGlobalVariables().begin(),
                                   scope->getUnit()->getGlobalVariables().end());
  for (GlobalVariable& global : kernel.getParent()->globals()) {
    auto* entry = cast_or_null<DIGlobalVariableExpression>(global.getMetadata(LLVMContext::MD_dbg));
    if (!entry || global.use_empty() || global.getAddressSpace() == constant_space) continue;
    const DIGlobalVariable* old = entry->getVariable();
    auto* variable =
        DILocalVariable::get(context, scope, old->getName(), old->getFile(), old->getLine(),
                             old->getType(), 0, DINode::FlagZero, 0, nullptr);
    auto* location = DILocation::get(context, old->getLine(), 0, scope);
    variables.push_back({&global, MDNode::get(context, {variable, location})});
    global.eraseMetadata(LLVMContext::MD_dbg);
    erase(remaining, entry);
  }
  scope->getUnit()->replaceGlobalVariables(MDTuple::get(context, remaining));
}

void add_anchors(Instruction& before, ArrayRef<Variable> variables) {
  IRBuilder<> builder(&before);
  DISubprogram* scope = before.getFunction()->getSubprogram();
  builder.SetCurrentDebugLocation(DILocation::get(before.getContext(), 0, 0, scope));
  for (const Variable& variable : variables) {
    builder.CreateIntrinsic(Intrinsic::fake_use, {}, variable.address)
        ->setMetadata(variable_metadata, variable.description);
  }
}

AllocaInst* declare_slot(Function& entry, const MDNode& description) {
  BasicBlock& first = entry.getEntryBlock();
  IRBuilder<> builder(&first, first.begin());
  AllocaInst* slot = builder.CreateAlloca(builder.getInt64Ty());
  first.insertDbgRecordAfter(
      DbgVariableRecord::createDVRDeclare(slot, cast<DILocalVariable>(description.getOperand(0)),
                                          DIExpression::get(entry.getContext(), dwarf::DW_OP_deref),
                                          cast<DILocation>(description.getOperand(1))),
      slot);
  return slot;
}

}  // namespace

void anchor_variables(Function& kernel) {
  SmallVector<Variable> variables;
  take_private_variables(kernel, variables);
  take_shared_variables(kernel, variables);

  BasicBlock& first = kernel.getEntryBlock();
  for (AllocaInst* variable : all_of_kind<AllocaInst>(kernel)) variable->moveBefore(first.begin());
  add_anchors(*first.getFirstNonPHIOrDbgOrAlloca(), variables);
  for (CallInst* call : all_of_kind<CallInst>(kernel)) {
    if (is_primitive(call, Primitive::barrier)) add_anchors(*call->getNextNode(), variables);
  }
}

void declare_anchored_variables(Function& entry) {
  DenseMap<const MDNode*, AllocaInst*> slots;
  for (IntrinsicInst* anchor : all_of_kind<IntrinsicInst>(entry)) {
    const MDNode* description = anchor->getMetadata(variable_metadata);
    if (!description) continue;
    AllocaInst*& slot = slots[description];
    if (!slot) slot = declare_slot(entry, *description);
    IRBuilder<>(anchor).CreateStore(anchor->getArgOperand(0), slot, /*isVolatile=*/true);
    anchor->eraseFromParent();
  }
}

}  // namespace weft
