#include "compiler/targets/gpu/share_addresses.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include <map>

#include "compiler/analysis/low_bits.hpp"
#include "compiler/ir/instructions.hpp"
#include "compiler/ir/primitives.hpp"
#include "compiler/ir/subroutines.hpp"

namespace weft::gpu {
namespace {

using namespace llvm;
using namespace PatternMatch;

/// An instruction's own offset has 24 bits.
constexpr unsigned immediate_bits = 24;

/// Steps taken into one address. An expression that reuses its parts could take for ever.
constexpr unsigned step_budget = 64;

/// Merging accesses takes time that is quadratic in their number.
constexpr std::size_t most_accesses_to_split = 128;

/// An address as a constant plus a sum of values times constants, all modulo 2^32.
class LinearAddress {
 public:
  using Terms = std::map<Value*, std::uint32_t>;

  LinearAddress(Value* address, const DataLayout& layout) : layout_(layout) { add(address, 1); }

  /// The pointer from which the address is derived is among them.
  const Terms& terms() const { return terms_; }
  std::uint32_t constant() const { return constant_; }

  Align alignment() const {
    int zeros = countr_zero(constant_);
    for (const auto& [value, factor] : terms_) {
      const int own = static_cast<int>(computeKnownBits(value, layout_).countMinTrailingZeros());
      zeros = std::min(zeros, own + countr_zero(factor));
    }
    return Align(std::uint64_t{1} << zeros);
  }

 private:
  void add(Value* value, std::uint32_t factor) {
    const std::optional<LinearSum> sum = ++steps_ > step_budget ? std::nullopt : parts_of(*value);
    if (!sum) {
      terms_[value] += factor;
      return;
    }
    constant_ += factor * sum->constant;
    for (const LinearSum::Term& term : sum->terms) add(term.value, factor * term.factor);
  }

  /// Unlike a vector's idle lane, a thread computes only addresses that it uses. So it can take
  /// `or disjoint` and `freeze` at their word.
  std::optional<LinearSum> parts_of(Value& value) const {
    Value* a = nullptr;
    Value* b = nullptr;
    if (value.getType()->getScalarSizeInBits() >= 32 && value.getType()->isIntegerTy()) {
      if (match(&value, m_DisjointOr(m_Value(a), m_Value(b)))) return LinearSum{{{a}, {b}}};
      if (match(&value, m_Freeze(m_Value(a)))) return LinearSum{{{a}}};
    }
    return as_linear_sum(value, layout_);
  }

  const DataLayout& layout_;
  Terms terms_;
  std::uint32_t constant_ = 0;
  unsigned steps_ = 0;
};

/// An access whose address others may start from.
struct Leader {
  Instruction* access;
  std::uint32_t constant;
};

class AddressSharing {
 public:
  AddressSharing(Function& kernel, const Job& job, FunctionAnalysisManager& analyses)
      : job_(job),
        roots_(kernel),
        dominators_(analyses.getResult<DominatorTreeAnalysis>(kernel)),
        loops_(analyses.getResult<LoopAnalysis>(kernel)) {}

  void visit(Instruction& access) {
    Use& operand = *address_operand(access);
    if (!is_in_small_object(operand)) return;
    const LinearAddress address(operand, access.getDataLayout());
    setLoadStoreAlignment(&access, std::max(address.alignment(), getLoadStoreAlignment(&access)));

    SmallVector<Leader>& leaders = leaders_[address.terms()];
    for (const Leader& leader : reverse(leaders)) {
      const auto distance = static_cast<std::int32_t>(address.constant() - leader.constant);
      if (!isInt<immediate_bits>(distance) || !precedes(*leader.access, access)) continue;
      IRBuilder<> builder(&access);
      operand = builder.CreatePtrAdd(getLoadStorePointerOperand(leader.access),
                                     builder.getInt64(distance));
      return;
    }
    leaders.push_back({&access, address.constant()});
  }

 private:
  bool is_in_small_object(Value* address) const {
    const unsigned space = address->getType()->getPointerAddressSpace();
    return space == local_space ||
           (space == global_space && is_small_object(roots_.of(address), job_));
  }

  /// A leader must have run, or its address may not be valid. Following one out of its loop would
  /// keep a register busy for little.
  bool precedes(const Instruction& leader, const Instruction& access) const {
    const Loop* loop = loops_.getLoopFor(leader.getParent());
    return dominators_.dominates(&leader, &access) && (!loop || loop->contains(&access));
  }

  const Job& job_;
  const Roots roots_;
  const DominatorTree& dominators_;
  const LoopInfo& loops_;
  std::map<LinearAddress::Terms, SmallVector<Leader>> leaders_;
};

/// The hardware has no access that is wider than its alignment, such as vload3's. Its elements can
/// merge with those of its neighbours instead.
void split_if_unaligned(Instruction& access) {
  auto* type = dyn_cast<FixedVectorType>(getLoadStoreType(&access));
  const Align alignment = getLoadStoreAlignment(&access);
  if (!type || access.isVolatile() || type->getScalarSizeInBits() != 8 * alignment.value()) return;

  IRBuilder<> builder(&access);
  Value* loaded = PoisonValue::get(type);
  for (unsigned index = 0; index < type->getNumElements(); ++index) {
    Value* address = builder.CreateConstInBoundsGEP1_64(type->getElementType(),
                                                        getLoadStorePointerOperand(&access), index);
    Instruction* part = nullptr;
    if (auto* store = dyn_cast<StoreInst>(&access)) {
      part = builder.CreateStore(builder.CreateExtractElement(store->getValueOperand(), index),
                                 address);
    } else {
      part = builder.CreateLoad(type->getElementType(), address);
      loaded = builder.CreateInsertElement(loaded, part, index);
    }
    part->copyMetadata(access, {LLVMContext::MD_invariant_load, LLVMContext::MD_alias_scope,
                                LLVMContext::MD_noalias});
  }
  if (isa<LoadInst>(access)) access.replaceAllUsesWith(loaded);
  access.eraseFromParent();
}

}  // namespace

void lift_constants_out_of_shifts(Function& kernel) {
  for (BinaryOperator* shift : all_of_kind<BinaryOperator>(kernel)) {
    Value* rest = nullptr;
    const APInt* addend = nullptr;
    const APInt* places = nullptr;
    if (!match(shift, m_LShr(m_NUWAddLike(m_Value(rest), m_APInt(addend)), m_APInt(places))) ||
        places->ugt(addend->countr_zero())) {
      continue;
    }
    IRBuilder<> builder(shift);
    Value* quotient = builder.CreateLShr(rest, *places);
    Value* constant = ConstantInt::get(shift->getType(), addend->lshr(*places));
    replace_and_erase(*shift, builder.CreateNUWAdd(quotient, constant));
  }
}

void share_addresses(Function& kernel, const Job& job, FunctionAnalysisManager& analyses) {
  const SmallVector<Instruction*> accesses(
      make_filter_range(make_pointer_range(instructions(kernel)), IsaPred<LoadInst, StoreInst>));
  if (job.variant.facts.aligned_buffers && !is_subroutine(kernel) &&
      accesses.size() <= most_accesses_to_split) {
    for (Instruction* access : accesses) split_if_unaligned(*access);
  }
  AddressSharing sharing(kernel, job, analyses);
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&kernel)) {
    for (Instruction& instruction : *block) {
      if (isa<LoadInst, StoreInst>(instruction)) sharing.visit(instruction);
    }
  }
}

}  // namespace weft::gpu
