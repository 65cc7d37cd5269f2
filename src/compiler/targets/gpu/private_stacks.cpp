// The proof is by induction over the phis of the top. Its claim is always that, since the fill, all
// elements below some index have been stored to.
#include "compiler/targets/gpu/private_stacks.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/instructions.hpp"

namespace weft::gpu {
namespace {

using namespace llvm;
using namespace PatternMatch;

/// A top that moves by such steps would have to leave the array for billions of them to wrap round.
constexpr std::int64_t longest_step = 4;

/// A larger constant might wrap an index that is read as signed in one place and unsigned in
/// another.
constexpr unsigned constant_bits = 24;

/// Claims that one load's proof may rest on.
constexpr unsigned claim_budget = 256;

/// `base + constant`, where a null base is zero.
struct Index {
  Value* base = nullptr;
  std::int64_t constant = 0;

  bool operator==(const Index&) const = default;
};

Index index_of(Value* value, std::int64_t constant) {
  Value* inner = nullptr;
  const APInt* step = nullptr;
  if (match(value, m_APInt(step)) && step->isSignedIntN(constant_bits)) {
    return {nullptr, constant + step->getSExtValue()};
  }
  if (match(value, m_ZExtOrSExt(m_Value(inner))) && inner->getType()->isIntegerTy(32)) {
    return index_of(inner, constant);
  }
  if (match(value, m_AddLike(m_Value(inner), m_APInt(step))) && step->abs().ule(longest_step)) {
    return index_of(inner, constant + step->getSExtValue());
  }
  return {value, constant};
}

/// A load or a store of some bytes of one element.
struct Access {
  Instruction* instruction;
  Index index;
  std::int64_t begin;
  std::int64_t end;
};

struct Uses {
  MemSetInst* fill = nullptr;
  SmallVector<Access> loads;
  SmallVector<Access> stores;
};

std::optional<Access> describe(Instruction& access, std::int64_t element_bytes) {
  constexpr unsigned bits = 64;
  const DataLayout& layout = access.getDataLayout();
  SmallMapVector<Value*, APInt, 4> terms;
  APInt offset(bits, 0);
  for (auto* step = dyn_cast<GEPOperator>(getLoadStorePointerOperand(&access)); step;
       step = dyn_cast<GEPOperator>(step->getPointerOperand())) {
    if (!step->collectOffset(layout, bits, terms, offset)) return std::nullopt;
  }
  if (terms.size() > 1 || !offset.isSignedIntN(constant_bits)) return std::nullopt;

  const std::int64_t element = divideFloorSigned(offset.getSExtValue(), element_bytes);
  const std::int64_t begin = offset.getSExtValue() - element * element_bytes;
  const auto size = static_cast<std::int64_t>(layout.getTypeStoreSize(getLoadStoreType(&access)));
  if (begin + size > element_bytes) return std::nullopt;
  if (terms.empty()) return Access{&access, {nullptr, element}, begin, begin + size};

  const auto& [subscript, scale] = terms.front();
  if (scale != element_bytes || !subscript->getType()->isIntegerTy(bits)) return std::nullopt;
  return Access{&access, index_of(subscript, element), begin, begin + size};
}

/// Returns false if anything may read the array but loads of single elements.
bool gather(Value& pointer, std::int64_t element_bytes, Uses& uses) {
  return all_of(pointer.uses(), [&](Use& use) {
    auto& user = *cast<Instruction>(use.getUser());
    if (isa<GetElementPtrInst>(user)) return gather(user, element_bytes, uses);
    if (auto* fill = dyn_cast<MemSetInst>(&user)) return !std::exchange(uses.fill, fill);
    if (!isa<LoadInst, StoreInst>(user)) return isa<LifetimeIntrinsic>(user);
    const std::optional<Access> access = describe(user, element_bytes);
    if (!access || &use != address_operand(user)) return false;
    (isa<LoadInst>(user) ? uses.loads : uses.stores).push_back(*access);
    return true;
  });
}

/// That one load reads nothing of the fill.
class Proof {
 public:
  Proof(const Uses& uses, const Access& load, const DominatorTree& dominators)
      : uses_(uses), load_(load), dominators_(dominators) {}

  bool holds() {
    return is_stored_below({load_.index.base, load_.index.constant + 1}, *load_.instruction);
  }

 private:
  bool is_stored_below(Index top, const Instruction& place) {
    if (++claims_ > claim_budget) return false;
    if (!top.base && top.constant <= 0) return true;
    if (const Index last{top.base, top.constant - 1}; is_stored(last, place)) {
      return is_stored_below(last, place);
    }
    if (auto* choice = dyn_cast_or_null<SelectInst>(top.base)) {
      return is_stored_below(index_of(choice->getTrueValue(), top.constant), place) &&
             is_stored_below(index_of(choice->getFalseValue(), top.constant), place);
    }
    auto* phi = dyn_cast_or_null<PHINode>(top.base);
    if (!phi || !dominators_.dominates(uses_.fill, phi)) return false;
    const auto [assumed, is_new] = assumed_.try_emplace(phi, top.constant);
    if (!is_new && assumed->second >= top.constant) return true;
    assumed->second = top.constant;
    return all_of(phi->incoming_values(), [&](Use& incoming) {
      return is_stored_below(index_of(incoming, top.constant),
                             *phi->getIncomingBlock(incoming)->getTerminator());
    });
  }

  bool is_stored(Index index, const Instruction& place) const {
    return any_of(uses_.stores, [&](const Access& store) {
      return store.index == index && store.begin <= load_.begin && load_.end <= store.end &&
             dominators_.dominates(uses_.fill, store.instruction) &&
             dominators_.dominates(store.instruction, &place);
    });
  }

  const Uses& uses_;
  const Access& load_;
  const DominatorTree& dominators_;
  DenseMap<const PHINode*, std::int64_t> assumed_;
  unsigned claims_ = 0;
};

}  // namespace

void drop_unread_fills(Function& function, const DominatorTree& dominators) {
  for (AllocaInst* array : all_of_kind<AllocaInst>(function)) {
    auto* type = dyn_cast<ArrayType>(array->getAllocatedType());
    if (!type) continue;
    const auto element_bytes = static_cast<std::int64_t>(
        function.getDataLayout().getTypeAllocSize(type->getElementType()));
    Uses uses;
    if (element_bytes == 0 || !gather(*array, element_bytes, uses) || !uses.fill) continue;
    const auto reads_a_store = [&](const Access& load) {
      return Proof(uses, load, dominators).holds();
    };
    if (all_of(uses.loads, reads_a_store)) uses.fill->eraseFromParent();
  }
}

}  // namespace weft::gpu
