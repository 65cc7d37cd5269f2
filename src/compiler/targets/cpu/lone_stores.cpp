#include "compiler/targets/cpu/lone_stores.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace weft::cpu {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

SmallVector<unsigned> set_lanes(const Constant& mask) {
  SmallVector<unsigned> lanes;
  for (unsigned lane = 0; lane < cast<FixedVectorType>(mask.getType())->getNumElements(); ++lane) {
    if (mask.getAggregateElement(lane)->isOneValue()) lanes.push_back(lane);
  }
  return lanes;
}

bool has_lone_lane(ArrayRef<unsigned> lanes, unsigned lanes_per_register) {
  return any_of(lanes, [&](unsigned lane) {
    return 1 == count_if(lanes, [&](unsigned other) {
             return other / lanes_per_register == lane / lanes_per_register;
           });
  });
}

}  // namespace

void spell_out_lone_stores(Function& entry, unsigned register_bits) {
  for (Instruction& store : make_early_inc_range(instructions(entry))) {
    Value* values = nullptr;
    Value* pointer = nullptr;
    Constant* mask = nullptr;
    if (!match(&store, m_Intrinsic<Intrinsic::masked_store>(m_Value(values), m_Value(pointer),
                                                            m_ImmConstant(mask)))) {
      continue;
    }
    Type* type = values->getType()->getScalarType();
    const SmallVector<unsigned> lanes = set_lanes(*mask);
    if (!has_lone_lane(lanes, register_bits / entry.getDataLayout().getTypeSizeInBits(type)))
      continue;
    IRBuilder<> builder(&store);
    for (const unsigned lane : lanes) {
      Value* value = builder.CreateExtractElement(values, lane);
      builder.CreateAlignedStore(value, builder.CreateConstGEP1_32(type, pointer, lane), Align())
          ->setAAMetadata(store.getAAMetadata());
    }
    store.eraseFromParent();
  }
}

}  // namespace weft::cpu
