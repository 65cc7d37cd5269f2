#include "compiler/targets/nvptx/narrow_indexes.hpp"

#include <llvm/IR/Instructions.h>

#include "compiler/ir/instructions.hpp"

namespace weft::nvptx {

using namespace llvm;

void hide_narrow_indexes(Function& function) {
  for (GetElementPtrInst* address : all_of_kind<GetElementPtrInst>(function)) {
    Use& index = address->getOperandUse(address->getNumOperands() - 1);
    if (!isa<SExtInst, ZExtInst>(index)) continue;
    // Scalar evolution and instruction selection both see through a cast to the same type.
    index = new BitCastInst(index, index->getType(), "", address->getIterator());
  }
}

}  // namespace weft::nvptx
