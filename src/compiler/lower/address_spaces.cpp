#include "compiler/lower/address_spaces.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

#include "compiler/ir/instructions.hpp"
#include "compiler/ir/primitives.hpp"

namespace weft {
namespace {

using namespace llvm;

bool is_generic(const Value* value) {
  return value->getType()->isPointerTy() &&
         value->getType()->getPointerAddressSpace() == generic_space;
}

/// The space of everything that `pointer` may point to, or the generic one if there are several.
unsigned space_behind(const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  const auto space = [](const Value* object) {
    return object->getType()->getPointerAddressSpace();
  };
  if (objects.empty() || !all_equal(map_range(objects, space))) return generic_space;
  return space(objects.front());
}

void fold_space_tests(Function& kernel) {
  for (CallInst* call : all_of_kind<CallInst>(kernel)) {
    const std::optional<Primitive> primitive = primitive_of(call);
    if (primitive != Primitive::is_local && primitive != Primitive::is_private) continue;
    const unsigned space = space_behind(call->getArgOperand(0));
    if (space == generic_space) continue;
    const unsigned asked = primitive == Primitive::is_local ? local_space : private_space;
    replace_and_erase(*call, ConstantInt::getBool(call->getType(), space == asked));
  }
}

/// LLVM's pass leaves volatile accesses, and so most atomics, with a cast to the generic space.
void bypass_casts(Function& kernel) {
  for (Instruction& instruction : instructions(kernel)) {
    Use* address = address_operand(instruction);
    if (!address || !is_generic(*address)) continue;
    if (auto* cast = dyn_cast<AddrSpaceCastOperator>(address->get())) {
      address->set(cast->getPointerOperand());
    }
  }
}

}  // namespace

void infer_address_spaces(Function& kernel, PassRunner& runner) {
  fold_space_tests(kernel);
  FunctionPassManager passes;
  passes.addPass(InferAddressSpacesPass(generic_space));
  runner.run(kernel, passes);
  bypass_casts(kernel);
}

}  // namespace weft
