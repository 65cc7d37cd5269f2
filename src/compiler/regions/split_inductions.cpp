#include "compiler/regions/split_inductions.hpp"

#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/regions/body.hpp"

namespace weft {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

struct Induction {
  PHINode* counter;
  Value* start;
  Instruction* next;
  Value* step;
};

void split(const Induction& induction) {
  PHINode& counter = *induction.counter;
  PHINode* shared = PHINode::Create(counter.getType(), 2, "turns", counter.getIterator());
  IRBuilder<> builder(induction.next);
  Value* shared_next = builder.CreateAdd(shared, induction.step);
  for (auto [incoming, from] : zip(counter.incoming_values(), counter.blocks())) {
    shared->addIncoming(
        incoming == induction.next ? shared_next : Constant::getNullValue(counter.getType()), from);
  }
  builder.SetInsertPoint(counter.getParent()->getFirstInsertionPt());
  counter.replaceAllUsesWith(builder.CreateAdd(induction.start, shared));
  counter.eraseFromParent();
}

}  // namespace

void split_inductions(Function& body) {
  const Shapes shapes(body, group_seeds(body), Scope::group);
  SmallVector<Induction> inductions;
  for (const Loop* loop : shapes.tree().loops().getLoopsInPreorder()) {
    if (none_of(loop->blocks(), has_barrier)) continue;
    for (PHINode& counter : loop->getHeader()->phis()) {
      Value* next = counter.getIncomingValueForBlock(loop->getLoopLatch());
      Value* step = nullptr;
      if (!shapes.of(&counter).is_uniform() &&
          match(next, m_c_Add(m_Specific(&counter), m_Value(step))) &&
          shapes.of(step).is_uniform()) {
        inductions.push_back({&counter, nullptr, cast<Instruction>(next), step});
      }
    }
  }
  // An inner counter may start from an outer one, which is replaced first.
  for (Induction& induction : inductions) {
    const unsigned side = induction.counter->getIncomingValue(0) == induction.next ? 1 : 0;
    induction.start = induction.counter->getIncomingValue(side);
    split(induction);
  }
}

}  // namespace weft
