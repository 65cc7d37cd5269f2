#include "compiler/targets/nvptx/narrow_indexes.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace weft::nvptx {
namespace {

using namespace llvm;

/// Scalar evolution and instruction selection both see through a cast to the same type.
struct HideNarrowIndexes final : FunctionPass {
  static inline char id = 0;

  HideNarrowIndexes() : FunctionPass(id) {}

  void getAnalysisUsage(AnalysisUsage& usage) const override { usage.setPreservesCFG(); }

  bool runOnFunction(Function& function) override {
    for (Instruction& address : instructions(function)) {
      if (!isa<GetElementPtrInst>(address)) continue;
      Use& index = address.getOperandUse(address.getNumOperands() - 1);
      if (isa<SExtInst, ZExtInst>(index)) {
        index = new BitCastInst(index, index->getType(), "", address.getIterator());
      }
    }
    return true;
  }
};

}  // namespace

Pass* pass_to_hide_narrow_indexes() { return new HideNarrowIndexes; }

}  // namespace weft::nvptx
