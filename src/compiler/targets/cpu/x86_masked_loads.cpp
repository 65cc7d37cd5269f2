#include "compiler/targets/cpu/x86_masked_loads.hpp"

#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>

namespace weft::cpu {
namespace {

using namespace llvm;

/// LLVM installs no header of the x86 back end, so its classes of registers are known only by name.
bool reads_a_mask(const MachineInstr& instruction, const MachineRegisterInfo& registers) {
  return any_of(instruction.all_uses(), [&](const MachineOperand& operand) {
    if (!operand.getReg().isVirtual()) return false;
    const TargetRegisterClass* kind = registers.getRegClass(operand.getReg());
    return StringRef(registers.getTargetRegisterInfo()->getRegClassName(kind)).starts_with("VK");
  });
}

struct KeepMaskedLoadsApart final : MachineFunctionPass {
  static inline char identity = 0;

  KeepMaskedLoadsApart() : MachineFunctionPass(identity) {}

  StringRef getPassName() const override { return "Keep masked loads apart"; }

  void getAnalysisUsage(AnalysisUsage& usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction& function) override {
    for (MachineBasicBlock& block : function) {
      for (MachineInstr& load : block) {
        // A load that does not say what it reads might be volatile, so nothing moves or folds it.
        if (load.canFoldAsLoad() && reads_a_mask(load, function.getRegInfo())) {
          load.dropMemRefs(function);
        }
      }
    }
    return true;
  }
};

}  // namespace

Pass* keep_masked_loads_apart() { return new KeepMaskedLoadsApart; }

}  // namespace weft::cpu
