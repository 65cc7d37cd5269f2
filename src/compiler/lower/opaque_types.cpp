#include "compiler/lower/opaque_types.hpp"

#include <llvm/IR/DerivedTypes.h>

#include "compiler/ir/primitives.hpp"
#include "contract/image.hpp"

namespace weft {
namespace {

using namespace llvm;

bool is_image(const Type* type) {
  return type->isTargetExtTy() && type->getTargetExtName().ends_with("Image");
}

Type* plain_type_for(Type* opaque) {
  LLVMContext& context = opaque->getContext();
  if (is_image(opaque)) return PointerType::get(context, private_space);
  if (opaque->getTargetExtName() == "spirv.Sampler") return Type::getInt32Ty(context);
  return Type::getInt64Ty(context);
}

/// A type like `type`, but made of other parts.
Type* rebuild(Type* type, ArrayRef<Type*> parts) {
  if (auto* function = dyn_cast<FunctionType>(type)) {
    return FunctionType::get(parts.front(), parts.drop_front(), function->isVarArg());
  }
  if (auto* array = dyn_cast<ArrayType>(type)) {
    return ArrayType::get(parts.front(), array->getNumElements());
  }
  return StructType::get(type->getContext(), parts, cast<StructType>(type)->isPacked());
}

void pass_descriptor_by_value(llvm::Argument& image) {
  LLVMContext& context = image.getContext();
  Type* bytes = ArrayType::get(Type::getInt8Ty(context), sizeof(ImageDescriptor));
  image.addAttr(Attribute::getWithByValType(context, bytes));
  image.addAttr(Attribute::getWithAlignment(context, Align(alignof(ImageDescriptor))));
}

/// Moves all that `old` has to a new function of `type`. The body still has to be remapped.
void retype(Function& old, FunctionType* type, ValueToValueMapTy& values) {
  Function* fresh = Function::Create(type, old.getLinkage(), "", old.getParent());
  fresh->takeName(&old);
  fresh->copyAttributesFrom(&old);
  fresh->copyMetadata(&old, 0);
  fresh->splice(fresh->end(), &old);
  old.replaceAllUsesWith(fresh);
  for (auto [from, to] : zip(old.args(), fresh->args())) {
    to.takeName(&from);
    values[&from] = &to;
    if (is_image(from.getType()) && old.getCallingConv() == CallingConv::SPIR_KERNEL) {
      pass_descriptor_by_value(to);
    }
  }
}

}  // namespace

Type* OpaqueTypeReplacer::remapType(Type* type) {
  if (type->isTargetExtTy()) return plain_type_for(type);
  if (!type->isFunctionTy() && !type->isAggregateType()) return type;
  if (Type* known = replacements_.lookup(type)) return known;

  SmallVector<Type*> parts;
  for (Type* part : type->subtypes()) parts.push_back(remapType(part));
  return replacements_[type] = equal(parts, type->subtypes()) ? type : rebuild(type, parts);
}

void replace_opaque_types(Module& module) {
  OpaqueTypeReplacer types;
  ValueToValueMapTy values;
  SmallVector<Function*> replaced;
  for (Function& function : module) {
    if (types.type_for(function) != function.getFunctionType()) replaced.push_back(&function);
  }
  for (Function* function : replaced) retype(*function, types.type_for(*function), values);
  for (Function& function : module) {
    if (function.empty()) continue;
    RemapFunction(function, values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, &types);
  }
  for (Function* function : replaced) function->eraseFromParent();
}

}  // namespace weft
