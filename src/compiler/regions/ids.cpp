#include "compiler/regions/ids.hpp"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/waiting.hpp"
#include "compiler/ir/primitives.hpp"
#include "contract/launch.hpp"

namespace weft {
namespace {

using namespace llvm;

SmallVector<CallInst*> calls_of(const Function& kernel, std::initializer_list<Primitive> wanted) {
  SmallVector<CallInst*> calls;
  for (Function& callee : const_cast<Module&>(*kernel.getParent())) {
    for (User* user : callee.users()) {
      const auto primitive = primitive_of(user);
      if (!primitive || !is_contained(wanted, *primitive)) break;
      if (cast<CallInst>(user)->getFunction() == &kernel) calls.push_back(cast<CallInst>(user));
    }
  }
  return calls;
}

bool shares_within_groups(const Function& kernel) {
  const auto is_used_local = [](const Value& value) {
    return value.getType()->isPointerTy() &&
           value.getType()->getPointerAddressSpace() == local_space && !value.use_empty();
  };
  return uses_sub_groups(kernel) || !calls_of(kernel, {Primitive::barrier}).empty() ||
         any_of(kernel.args(), is_used_local) ||
         any_of(kernel.getParent()->globals(), is_used_local);
}

CallInst* bounded(CallInst* call, std::uint64_t limit) {
  const unsigned width = call->getType()->getIntegerBitWidth();
  call->addRangeRetAttr(ConstantRange(APInt(width, 0), APInt(width, limit)));
  return call;
}

constexpr std::uint64_t small_id_limit = (1ULL << 31) - (1 << 16);

std::uint64_t id_limit(const LaunchFacts& facts, unsigned dimension) {
  if (facts.global_size[dimension] != 0) return facts.global_size[dimension];
  return facts.small_ids ? small_id_limit : ~0ULL;
}

void replace(CallInst* call, Value* value) {
  call->replaceAllUsesWith(value);
  call->eraseFromParent();
}

}  // namespace

bool uses_sub_groups(const Function& kernel) {
  return !calls_of(kernel, {Primitive::sub_group_local_id, Primitive::sub_group_barrier,
                            Primitive::ballot, Primitive::shuffle})
              .empty();
}

bool fuse_groups(Function& kernel, const LaunchFacts& facts) {
  if (shares_within_groups(kernel) || !calls_of(kernel, {Primitive::local_size}).empty())
    return false;
  const auto calls = calls_of(kernel, {Primitive::local_id, Primitive::group_id});
  if (calls.empty()) return true;
  const bool are_bits = all_of(calls, [&](const CallInst* call) {
    return isPowerOf2_32(facts.local_size[dimension_of(call)]);
  });
  // A group that waits for an earlier one relies on the order in which groups start.
  if (!facts.zero_offset || !are_bits || find_wait(LoopInfo(DominatorTree(kernel)))) return false;

  for (CallInst* call : calls) {
    IRBuilder<> builder(call);
    const unsigned dimension = dimension_of(call);
    const std::uint64_t size = facts.local_size[dimension];
    Value* id = bounded(call_primitive(builder, Primitive::global_id, dimension),
                        id_limit(facts, dimension));
    replace(call, is_primitive(call, Primitive::local_id) ? builder.CreateAnd(id, size - 1)
                                                          : builder.CreateLShr(id, Log2_64(size)));
  }
  return true;
}

void spell_out_ids(Function& kernel, const LaunchFacts& facts, unsigned sub_group_size) {
  for (CallInst* call : calls_of(kernel, {Primitive::sub_group_local_id}))
    bounded(call, sub_group_size);
  for (CallInst* call : calls_of(kernel, {Primitive::global_id})) {
    IRBuilder<> builder(call);
    const unsigned dimension = dimension_of(call);
    const std::uint64_t known = facts.local_size[dimension];
    Value* size = builder.getInt64(known);
    if (known == 0) size = call_primitive(builder, Primitive::enqueued_local_size, dimension);
    const std::uint64_t groups =
        divideCeil(id_limit(facts, dimension), std::max<std::uint64_t>(known, 1));
    Value* first = builder.CreateNUWMul(
        bounded(call_primitive(builder, Primitive::group_id, dimension), groups), size);
    if (!facts.zero_offset) {
      first =
          builder.CreateNUWAdd(first, call_primitive(builder, Primitive::global_offset, dimension));
    }
    Value* own = builder.getInt64(0);
    if (known != 1) {
      own = bounded(call_primitive(builder, Primitive::local_id, dimension),
                    known ? known : max_group_size);
    }
    replace(call, builder.CreateNUWAdd(first, own));
  }
}

Value* local_size(IRBuilderBase& builder, unsigned dimension, const LaunchFacts& facts) {
  const std::uint32_t known = facts.local_size[dimension];
  if (known == 1 || facts.global_size[dimension] == 1) return builder.getInt64(1);
  if (known != 0 && facts.uniform_groups) return builder.getInt64(known);
  return call_primitive(builder, Primitive::local_size, dimension);
}

}  // namespace weft
