// Takes structs and arrays apart, and integers of odd sizes on their way to and from memory.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/components.hpp"
#include "compiler/ir/instructions.hpp"
#include "compiler/vectorize/scalarize.hpp"

namespace weft {
namespace {

using namespace llvm;

using Members = SmallVector<Value*, 4>;

/// A copy of a load or a store for the part at `offset`. `stored` is null for a load.
Instruction* access_part(IRBuilder<>& builder, Instruction& access, std::uint64_t offset,
                         Type* type, Value* stored) {
  Value* address =
      builder.CreatePtrAdd(getLoadStorePointerOperand(&access), builder.getInt64(offset));
  Instruction* part = access.clone();
  address_operand(*part)->set(address);
  setLoadStoreAlignment(part, commonAlignment(getLoadStoreAlignment(&access), offset));
  if (stored) {
    part->setOperand(0, stored);
  } else {
    part->mutateType(type);
    part->dropPoisonGeneratingMetadata();
  }
  return builder.Insert(part);
}

/// Splits one level at a time: a member that is itself an aggregate is split when it is met.
class Splitter {
 public:
  void run(Function& function) {
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
      for (Instruction& instruction : make_early_inc_range(*block)) split(instruction);
    }
    while (!phis_.empty()) complete(*phis_.pop_back_val());
    for (Instruction* whole : reverse(wholes_)) {
      replace_and_erase(*whole, PoisonValue::get(whole->getType()));
    }
  }

 private:
  /// What a call returns stays whole, and is read by `extractvalue`.
  Value* member(IRBuilder<>& builder, Value* whole, unsigned index) {
    const auto known = members_.find(whole);
    return known == members_.end() ? builder.CreateExtractValue(whole, index)
                                   : known->second[index];
  }

  /// Puts `value` together again, for a call or a return.
  Value* rebuilt(IRBuilder<>& builder, Value* value) {
    if (!members_.contains(value)) return value;
    Value* whole = PoisonValue::get(value->getType());
    for (auto [index, part] : enumerate(Members(members_.at(value)))) {
      whole = builder.CreateInsertValue(whole, rebuilt(builder, part), index);
    }
    return whole;
  }

  Value* split_new(Value* value) {
    if (auto* instruction = dyn_cast<Instruction>(value)) split(*instruction);
    return value;
  }

  static std::uint64_t offset_of(const Instruction& access, unsigned index) {
    Type* type = getLoadStoreType(&access);
    const DataLayout& layout = access.getDataLayout();
    if (auto* record = dyn_cast<StructType>(type)) {
      return layout.getStructLayout(record)->getElementOffset(index);
    }
    return index * layout.getTypeAllocSize(type->getArrayElementType());
  }

  Value* make_member(IRBuilder<>& builder, Instruction& whole, unsigned index) {
    Type* type = GetElementPtrInst::getTypeAtIndex(whole.getType(), index);
    const auto of = [&](unsigned operand) {
      return member(builder, whole.getOperand(operand), index);
    };
    if (auto* insertion = dyn_cast<InsertValueInst>(&whole)) {
      const ArrayRef<unsigned> path = insertion->getIndices();
      if (path.front() != index) return of(0);
      if (path.size() == 1) return whole.getOperand(1);
      return split_new(builder.CreateInsertValue(of(0), whole.getOperand(1), path.drop_front()));
    }
    if (isa<LoadInst>(whole)) {
      return split_new(access_part(builder, whole, offset_of(whole, index), type, nullptr));
    }
    if (isa<PHINode>(whole)) return split_new(builder.CreatePHI(type, whole.getNumOperands()));
    if (isa<FreezeInst>(whole)) return split_new(builder.CreateFreeze(of(0)));
    return split_new(builder.CreateSelect(whole.getOperand(0), of(1), of(2)));
  }

  void split(Instruction& instruction) {
    IRBuilder<> builder(&instruction);
    if (auto* extraction = dyn_cast<ExtractValueInst>(&instruction)) {
      Value* part = extraction->getAggregateOperand();
      if (!members_.contains(part)) return;
      for (const unsigned index : extraction->indices()) part = member(builder, part, index);
      replace_and_erase(*extraction, part);
    } else if (isa<StoreInst>(instruction) && getLoadStoreType(&instruction)->isAggregateType()) {
      for (unsigned index = 0; index < member_count(getLoadStoreType(&instruction)); ++index) {
        Value* part = member(builder, instruction.getOperand(0), index);
        split(*access_part(builder, instruction, offset_of(instruction, index), nullptr, part));
      }
      instruction.eraseFromParent();
    } else if (isa<CallInst, ReturnInst>(instruction)) {
      for (Use& operand : instruction.operands()) operand = rebuilt(builder, operand);
    } else if (instruction.getType()->isAggregateType() && !isa<AtomicCmpXchgInst>(instruction)) {
      Members parts;
      for (unsigned index = 0; index < member_count(instruction.getType()); ++index) {
        parts.push_back(make_member(builder, instruction, index));
      }
      members_[&instruction] = std::move(parts);
      wholes_.push_back(&instruction);
      if (auto* phi = dyn_cast<PHINode>(&instruction)) phis_.push_back(phi);
    }
  }

  /// A phi's members were listed before it, and so are completed after it.
  void complete(PHINode& phi) {
    for (auto [index, part] : enumerate(members_.at(&phi))) {
      auto& own = cast<PHINode>(*part);
      for (auto [incoming, from] : zip(phi.incoming_values(), phi.blocks())) {
        IRBuilder<> builder(from->getTerminator());
        const int earlier = own.getBasicBlockIndex(from);
        own.addIncoming(
            earlier < 0 ? member(builder, incoming, index) : own.getIncomingValue(earlier), from);
      }
    }
  }

  DenseMap<Value*, Members> members_;
  SmallVector<Instruction*> wholes_;
  SmallVector<PHINode*> phis_;
};

/// In memory, a vector of i24 is packed more tightly than an array of them.
bool is_odd_access(const Instruction& access) {
  if (!isa<LoadInst, StoreInst>(access) || access.isAtomic()) return false;
  const auto* type = dyn_cast<IntegerType>(getLoadStoreType(&access));
  return type && !is_contained({8U, 16U, 32U, 64U}, type->getBitWidth());
}

void split_odd_access(Instruction& access) {
  IRBuilder<> builder(&access);
  Type* type = getLoadStoreType(&access);
  const std::uint64_t bytes = access.getDataLayout().getTypeStoreSize(type);
  Type* wide = builder.getIntNTy(8 * bytes);
  Value* stored = isa<StoreInst>(access) ? builder.CreateZExt(access.getOperand(0), wide) : nullptr;
  Value* loaded = Constant::getNullValue(wide);
  for (std::uint64_t offset = 0, size = 8; offset < bytes; offset += size) {
    size = std::min(size, std::bit_floor(bytes - offset));
    Type* piece = builder.getIntNTy(8 * size);
    Value* bits =
        stored ? builder.CreateTrunc(builder.CreateLShr(stored, 8 * offset), piece) : nullptr;
    bits = access_part(builder, access, offset, piece, bits);
    if (stored) continue;
    loaded =
        builder.CreateOr(builder.CreateShl(builder.CreateZExt(bits, wide), 8 * offset), loaded);
  }
  if (!stored) access.replaceAllUsesWith(builder.CreateTrunc(loaded, type));
  access.eraseFromParent();
}

bool makes_or_stores_aggregate(const Instruction& instruction) {
  if (isa<CallInst, AtomicCmpXchgInst>(instruction)) return false;
  return (isa<StoreInst>(instruction) ? getLoadStoreType(&instruction) : instruction.getType())
      ->isAggregateType();
}

}  // namespace

void split_aggregates(Function& function) {
  if (any_of(instructions(function), makes_or_stores_aggregate)) {
    EliminateUnreachableBlocks(function);
    Splitter().run(function);
  }
  for (Instruction& access : make_early_inc_range(instructions(function))) {
    if (is_odd_access(access)) split_odd_access(access);
  }
}

}  // namespace weft
