#include "compiler/targets/nvptx/line_remarks.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/primitives.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

/// From one thread to the next. Nothing if that is not a constant.
using Step = std::optional<std::int64_t>;

/// Good enough to advise by and no more: it takes a value in a loop to keep its first step.
class Steps {
 public:
  Step of(const Value* value) const {
    const auto found = steps_.find(value);
    return found == steps_.end() ? Step(0) : found->second;
  }

  /// Definitions must be added before their uses.
  void add(const Instruction& value) { steps_[&value] = derive(value); }

 private:
  static Step sum(Step left, Step right, std::uint64_t scale) {
    return left && right ? Step(*left + *right * scale) : std::nullopt;
  }

  Step derive(const Instruction& value) const {
    if (const auto* call = dyn_cast<IntrinsicInst>(&value)) {
      if (call->getIntrinsicID() == Intrinsic::nvvm_read_ptx_sreg_tid_x) return 1;
    }
    if (value.isAtomic()) return std::nullopt;
    if (all_of(value.operands(), [&](const Value* operand) { return of(operand) == 0; })) return 0;
    if (isa<CastInst, FreezeInst>(value)) return of(value.getOperand(0));
    if (isa<BinaryOperator>(value)) return of_arithmetic(value);
    if (isa<PHINode>(value)) return of_merge(value);
    if (!isa<GetElementPtrInst>(value)) return std::nullopt;

    Step step = of(value.getOperand(0));
    for (auto index = gep_type_begin(value); index != gep_type_end(value); ++index) {
      if (index.isStruct()) continue;
      step = sum(step, of(index.getOperand()),
                 index.getSequentialElementStride(value.getDataLayout()));
    }
    return step;
  }

  Step of_arithmetic(const Instruction& value) const {
    const Step left = of(value.getOperand(0));
    const Step right = of(value.getOperand(1));
    const auto* constant = dyn_cast<ConstantInt>(value.getOperand(1));
    const std::uint64_t amount = constant ? constant->getValue().getLimitedValue() : 0;
    switch (value.getOpcode()) {
      case Instruction::Add:
      case Instruction::Or: return sum(left, right, 1);
      case Instruction::Sub: return sum(left, right, -1);
      case Instruction::Mul: return constant ? sum(0, left, amount) : std::nullopt;
      case Instruction::Shl: return constant ? sum(0, left, 1ULL << amount % 64) : std::nullopt;
      default: return std::nullopt;
    }
  }

  Step of_merge(const Instruction& merge) const {
    SmallVector<Step> known;
    for (const Value* operand : merge.operands()) {
      if (steps_.contains(operand)) known.push_back(of(operand));
    }
    return all_equal(known) ? known.front() : std::nullopt;
  }

  DenseMap<const Value*, Step> steps_;
};

void remark_on_access(const Instruction& access, Step step, const Plan& plan,
                      const Remarks& remarks) {
  const std::string kind = isa<LoadInst>(access) ? "load: " : "store: ";
  const std::int64_t size = access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access));
  if (step == 0) {
    remarks.add(access, kind + "one address for the warp");
  } else if (step && std::abs(*step) <= size * (plan.adjacent ? plan.items[0] : 1)) {
    remarks.add(access, kind + "coalesced");
  } else {
    remarks.add(
        access,
        kind + (step ? "not coalesced: threads are " + std::to_string(*step) + " bytes apart"
                     : "may not be coalesced: the address is not a constant step apart"),
        "index by get_global_id(0) plus something that neighbouring work-items share");
  }
}

}  // namespace

void remark_on_lines(Function& kernel, const Plan& plan, const Remarks& remarks) {
  Steps steps;
  for (const BasicBlock* block : ReversePostOrderTraversal<Function*>(&kernel)) {
    for (const Instruction& instruction : *block) {
      steps.add(instruction);
      if (!instruction.getDebugLoc() || instruction.getDebugLoc().getLine() == 0) continue;
      const Value* address = getLoadStorePointerOperand(&instruction);
      if (address && address->getType()->getPointerAddressSpace() == global_space) {
        remark_on_access(instruction, steps.of(address), plan, remarks);
      } else if (instruction.isTerminator() && instruction.getNumSuccessors() > 1) {
        remarks.add(instruction, steps.of(&instruction) == 0
                                     ? "uniform branch"
                                     : "divergent branch: a warp runs each side in turn");
      }
    }
  }
}

}  // namespace weft::nvptx
