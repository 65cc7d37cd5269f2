#include "compiler/lower/flat_signatures.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>

#include <map>

#include "compiler/ir/components.hpp"
#include "compiler/ir/final_uses.hpp"
#include "compiler/ir/instructions.hpp"
#include "compiler/ir/subroutines.hpp"

namespace weft {
namespace {

using namespace llvm;

/// More would only go from one stack slot to another.
constexpr std::uint64_t max_passed_bytes = 512;

AllocaInst* new_variable(Function& function, std::uint64_t bytes, Align alignment) {
  Type* type = ArrayType::get(Type::getInt8Ty(function.getContext()), bytes);
  return new AllocaInst(type, 0, nullptr, alignment, "", function.getEntryBlock().begin());
}

struct Member {
  Type* type;
  bool is_written = false;
};
/// By offset. Empty for a parameter that is passed as it is.
using Members = std::map<std::uint64_t, Member>;

Members members_behind(llvm::Argument& parameter) {
  if (!parameter.hasNoAliasAttr()) return {};
  const DataLayout& layout = parameter.getParent()->getDataLayout();
  const auto size_of = [&](Type* type) { return layout.getTypeStoreSize(type).getFixedValue(); };
  Members members;
  for (const Use* use : final_uses(parameter)) {
    auto& access = *cast<Instruction>(use->getUser());
    APInt offset(64, 0);
    if (!isa<LoadInst, StoreInst>(access) || access.isVolatile() || access.isAtomic() ||
        (*use)->stripAndAccumulateConstantOffsets(layout, offset, true) != &parameter ||
        offset.isNegative()) {
      return {};
    }
    Type* type = getLoadStoreType(&access);
    Member& member = members.try_emplace(offset.getZExtValue(), Member{type}).first->second;
    if (size_of(member.type) != size_of(type)) return {};
    member.is_written |= isa<StoreInst>(access);
  }
  std::uint64_t end = 0;
  std::uint64_t bytes = 0;
  for (const auto& [offset, member] : members) {
    if (offset < end) return {};
    end = offset + size_of(member.type);
    bytes += size_of(member.type);
  }
  // Callers write back every member, even one that this call would not have reached.
  return bytes <= max_passed_bytes && end <= parameter.getDereferenceableBytes() ? members
                                                                                 : Members();
}

bool is_scalar(const Type* type) { return !type->isVectorTy() && !type->isAggregateType(); }

Type* part_type(Type* type, unsigned index) {
  return GetElementPtrInst::getTypeAtIndex(type, index);
}

void append_scalar_types(Type* type, SmallVectorImpl<Type*>& scalars) {
  if (type->isVoidTy()) return;
  if (is_scalar(type)) return scalars.push_back(type);
  for (unsigned index = 0; index < member_count(type); ++index) {
    append_scalar_types(part_type(type, index), scalars);
  }
}

void append_scalars(IRBuilder<>& builder, Value* value, SmallVectorImpl<Value*>& scalars) {
  Type* type = value->getType();
  if (is_scalar(type)) return scalars.push_back(value);
  for (unsigned index = 0; index < member_count(type); ++index) {
    append_scalars(builder,
                   type->isVectorTy() ? builder.CreateExtractElement(value, index)
                                      : builder.CreateExtractValue(value, index),
                   scalars);
  }
}

Value* assemble(IRBuilder<>& builder, Type* type, function_ref<Value*()> next_scalar) {
  if (is_scalar(type)) return next_scalar();
  Value* whole = PoisonValue::get(type);
  for (unsigned index = 0; index < member_count(type); ++index) {
    Value* part = assemble(builder, part_type(type, index), next_scalar);
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, part, index)
                               : builder.CreateInsertValue(whole, part, index);
  }
  return whole;
}

class Flattener {
 public:
  explicit Flattener(Function& old)
      : old_(old), members_(map_to_vector(old.args(), members_behind)) {}

  Function& run() {
    Function& flat = move_body(old_, flat_type());
    const SmallVector<Value*> copies = receive_parameters(flat);
    for (ReturnInst* exit : all_of_kind<ReturnInst>(flat)) return_results(*exit, copies);
    for (CallInst* call : calls_of(old_)) call_instead(*call, flat);
    old_.eraseFromParent();
    return flat;
  }

 private:
  FunctionType* flat_type() const {
    SmallVector<Type*> parameters;
    SmallVector<Type*> results;
    append_scalar_types(old_.getReturnType(), results);
    for (auto [parameter, members] : zip_equal(old_.args(), members_)) {
      if (members.empty()) append_scalar_types(parameter.getType(), parameters);
      for (const auto& [offset, member] : members) {
        append_scalar_types(member.type, parameters);
        if (member.is_written) append_scalar_types(member.type, results);
      }
    }
    LLVMContext& context = old_.getContext();
    return FunctionType::get(
        results.empty() ? Type::getVoidTy(context) : StructType::get(context, results), parameters,
        false);
  }

  /// The variable may lie anywhere within another, so only its scalars are sure to be aligned.
  Align alignment_of(Type* type) const {
    return type->isAggregateType() ? Align()
                                   : old_.getDataLayout().getABITypeAlign(type->getScalarType());
  }

  Value* load(IRBuilder<>& builder, Value* base, std::uint64_t offset, Type* type) const {
    return builder.CreateAlignedLoad(type, builder.CreatePtrAdd(base, builder.getInt64(offset)),
                                     alignment_of(type));
  }

  void store(IRBuilder<>& builder, Value* base, std::uint64_t offset, Value* value) const {
    builder.CreateAlignedStore(value, builder.CreatePtrAdd(base, builder.getInt64(offset)),
                               alignment_of(value->getType()));
  }

  /// Returns what stands for each old parameter: for one with members, a variable that holds them.
  SmallVector<Value*> receive_parameters(Function& flat) {
    IRBuilder<> builder(&flat.getEntryBlock(), flat.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    llvm::Argument* next = flat.arg_begin();
    const auto receive = [&](Type* type) {
      return assemble(builder, type, [&] { return next++; });
    };
    SmallVector<Value*> values;
    for (auto [parameter, members] : zip_equal(old_.args(), members_)) {
      if (members.empty()) {
        if (parameter.hasNoAliasAttr()) next->addAttr(Attribute::NoAlias);
        if (parameter.hasNoCaptureAttr())
          next->addAttr(parameter.getAttribute(Attribute::Captures));
        values.push_back(receive(parameter.getType()));
      } else {
        const auto& [last_offset, last] = *members.rbegin();
        AllocaInst* copy = new_variable(
            flat, last_offset + flat.getDataLayout().getTypeStoreSize(last.type), Align(128));
        for (const auto& [offset, member] : members)
          store(builder, copy, offset, receive(member.type));
        values.push_back(builder.CreateAddrSpaceCast(copy, parameter.getType()));
      }
      parameter.replaceAllUsesWith(values.back());
    }
    return values;
  }

  void return_results(ReturnInst& exit, ArrayRef<Value*> copies) const {
    IRBuilder<> builder(&exit);
    SmallVector<Value*> results;
    if (Value* own = exit.getReturnValue()) append_scalars(builder, own, results);
    for (auto [copy, members] : zip_equal(copies, members_)) {
      for (const auto& [offset, member] : members) {
        if (member.is_written)
          append_scalars(builder, load(builder, copy, offset, member.type), results);
      }
    }
    if (results.empty()) {
      builder.CreateRetVoid();
    } else {
      builder.CreateAggregateRet(results.data(), results.size());
    }
    exit.eraseFromParent();
  }

  void call_instead(CallInst& call, Function& flat) const {
    IRBuilder<> builder(&call);
    SmallVector<Value*> arguments;
    for (auto [argument, members] : zip_equal(call.args(), members_)) {
      if (members.empty()) append_scalars(builder, argument, arguments);
      for (const auto& [offset, member] : members) {
        append_scalars(builder, load(builder, argument, offset, member.type), arguments);
      }
    }
    Value* results = builder.CreateCall(&flat, arguments);
    unsigned next = 0;
    const auto receive = [&](Type* type) {
      return assemble(builder, type, [&] { return builder.CreateExtractValue(results, next++); });
    };
    if (!call.getType()->isVoidTy()) call.replaceAllUsesWith(receive(call.getType()));
    for (auto [argument, members] : zip_equal(call.args(), members_)) {
      for (const auto& [offset, member] : members) {
        if (member.is_written) store(builder, argument, offset, receive(member.type));
      }
    }
    call.eraseFromParent();
  }

  Function& old_;
  const SmallVector<Members> members_;
};

}  // namespace

Function& flatten_signature(Function& subroutine) { return Flattener(subroutine).run(); }

}  // namespace weft
