#include "compiler/targets/cpu/distribute.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/addresses.hpp"
#include "compiler/regions/cut.hpp"

namespace weft::cpu {
namespace {

using namespace llvm;

/// The copies together may do this many times the loop's work. Spilling each sum would double it.
constexpr double max_growth = 1.7;
/// Dealing the sums takes time that is quadratic in their number.
constexpr size_t max_sums = 256;

using Slice = SmallSetVector<const Instruction*, 16>;

class Distributor {
 public:
  Distributor(const Loop& loop, const Shapes& shapes) : body_(*loop.getHeader()), shapes_(shapes) {}

  /// Deals the loop's varying phis to copies of it. False if that would not pay.
  bool plan(unsigned registers) {
    std::vector<Slice> sums;
    for (const PHINode& phi : body_.phis()) {
      if (shapes_.of(&phi).is_varying()) sums.push_back(slice_of(phi));
    }
    Slice whole;
    for (const Slice& sum : sums) whole.insert_range(sum);
    // A quarter of the registers is left for the terms.
    const unsigned room = registers * 3 / 4;
    if (registers_for(whole) < registers || sums.size() > max_sums) return false;
    const unsigned share = divideCeil(registers_for(whole), divideCeil(registers_for(whole), room));
    double work = 0;
    while (!sums.empty()) {
      shares_.push_back(take_share(sums, std::min(room, share + 2)));
      work += work_of(shares_.back(), {});
    }
    return shares_.size() > 1 && work <= max_growth * work_of(whole, {});
  }

  /// The original comes last, and computes whatever no earlier copy does.
  void distribute(BasicBlock& preheader) {
    BasicBlock* before = &preheader;
    for (const Slice& share : drop_end(shares_)) before = insert_copy(*before, share);
    keep_state_near(body_, *before, nullptr);
  }

 private:
  /// What the loop computes in order to carry `phi` to the next turn.
  Slice slice_of(const PHINode& phi) const {
    Slice slice;
    slice.insert(&phi);
    for (size_t next = 0; next < slice.size(); ++next) {
      for (const Value* operand : slice[next]->operand_values()) {
        const auto* input = dyn_cast<Instruction>(operand);
        if (input && input->getParent() == &body_) slice.insert(input);
      }
    }
    return slice;
  }

  /// Of the phis of `slice` that are not in `present`.
  unsigned registers_for(const Slice& slice, const Slice& present = {}) const {
    unsigned count = 0;
    for (const Instruction* value : slice) {
      if (!isa<PHINode>(value) || !shapes_.of(value).is_varying() || present.contains(value))
        continue;
      count += divideCeil(value->getDataLayout().getTypeStoreSize(value->getType()), 4);
    }
    return count;
  }

  /// Of what `slice` adds to `present`. Lanes that are not neighbours are read at a price, which
  /// one record's members share.
  double work_of(const Slice& slice, const Slice& present) const {
    SmallPtrSet<const Value*, 8> records;
    for (const Instruction* value : present) records.insert(record_read_by(*value));
    records.insert(nullptr);
    double work = 0;
    for (const Instruction* value : slice) {
      if (present.contains(value) || isa<PHINode>(value)) continue;
      if (records.insert(record_read_by(*value)).second) work += 8;
      work += shapes_.of(value).is_varying() ? 1 : isa<LoadInst>(value) ? 0.5 : 0;
    }
    return work;
  }

  /// The base of a load whose lanes are not contiguous, or null.
  const Value* record_read_by(const Instruction& value) const {
    if (!isa<LoadInst>(value)) return nullptr;
    const std::optional<std::int64_t> stride = shapes_.of(value.getOperand(0)).stride();
    const bool is_plain =
        stride == 0 || stride == value.getDataLayout().getTypeStoreSize(value.getType());
    return is_plain ? nullptr : decompose_address(value.getOperand(0)).base;
  }

  /// Takes one sum, and then those that share most with it.
  Slice take_share(std::vector<Slice>& sums, unsigned room) const {
    Slice share;
    auto next = sums.begin();
    while (next != sums.end() &&
           (share.empty() || registers_for(share) + registers_for(*next, share) <= room)) {
      share.insert_range(*next);
      sums.erase(next);
      next =
          std::ranges::min_element(sums, {}, [&](const Slice& sum) { return work_of(sum, share); });
    }
    return share;
  }

  /// Returns the block between the copy and the loop.
  BasicBlock* insert_copy(BasicBlock& before, const Slice& share) {
    ValueToValueMapTy map;
    BasicBlock* copy = CloneBasicBlock(&body_, map, "", body_.getParent());
    BasicBlock* after = BasicBlock::Create(body_.getContext(), "distributed", body_.getParent());
    BranchInst::Create(&body_, after);
    for (BasicBlock* next : successors(&body_)) map[next] = next == &body_ ? copy : after;
    remapInstructionsInBlocks({copy}, map);
    before.getTerminator()->replaceSuccessorWith(&body_, copy);
    body_.replacePhiUsesWith(&before, after);
    for (Instruction& value : body_) {
      if (!share.contains(&value)) continue;
      value.replaceUsesOutsideBlock(map[&value], &body_);
    }
    keep_state_near(*copy, before, after);
    return after;
  }

  /// A sum that is restored after one barrier and saved before the next need hold a register only
  /// during its own loop.
  static void keep_state_near(BasicBlock& loop, BasicBlock& before, BasicBlock* after) {
    for (PHINode& phi : loop.phis()) {
      auto* restore = dyn_cast<LoadInst>(phi.getIncomingValueForBlock(&before));
      auto* sum = dyn_cast<Instruction>(phi.getIncomingValueForBlock(&loop));
      if (!restore || !is_restore(*restore) || !sum || sum->getParent() != &loop) continue;
      StoreInst* save = save_of(*sum, *restore);
      if (!save) continue;
      Instruction* late = restore->clone();
      late->insertBefore(before.getTerminator()->getIterator());
      phi.setIncomingValueForBlock(&before, late);
      if (!after) continue;
      save->setOperand(0, sum);
      save->moveBefore(after->getTerminator()->getIterator());
    }
  }

  /// The store, just after the loop, that puts `sum` back where `restore` found it.
  static StoreInst* save_of(Instruction& sum, const LoadInst& restore) {
    for (User* user : sum.users()) {
      auto* exit = dyn_cast<PHINode>(user);
      auto* save = exit && exit->hasOneUse() ? dyn_cast<StoreInst>(exit->user_back()) : nullptr;
      if (save && exit->getNumIncomingValues() == 1 && save->getParent() == exit->getParent() &&
          save->getPointerOperand() == restore.getPointerOperand()) {
        return save;
      }
    }
    return nullptr;
  }

  BasicBlock& body_;
  const Shapes& shapes_;
  std::vector<Slice> shares_;
};

bool only_computes(const Loop& loop) {
  return loop.getNumBlocks() == 1 && loop.getLoopPreheader() && loop.getExitBlock() &&
         none_of(*loop.getHeader(), std::mem_fn(&Instruction::mayHaveSideEffects));
}

}  // namespace

bool distribute_sums(const Shapes& shapes, const VectorUnit& unit) {
  SmallVector<std::pair<Distributor, BasicBlock*>, 1> planned;
  for (const Loop* loop : shapes.tree().loops().getLoopsInPreorder()) {
    if (!only_computes(*loop) || shapes.divergence().is_divergent_loop(loop)) continue;
    Distributor distributor(*loop, shapes);
    if (distributor.plan(unit.registers))
      planned.emplace_back(distributor, loop->getLoopPreheader());
  }
  for (auto& [distributor, preheader] : planned) distributor.distribute(*preheader);
  return !planned.empty();
}

}  // namespace weft::cpu
