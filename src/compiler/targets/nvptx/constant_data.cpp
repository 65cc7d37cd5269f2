#include "compiler/targets/nvptx/constant_data.hpp"

#include <llvm/IR/Constants.h>

#include <bit>

#include "compiler/ir/components.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

Type* padded(Type* type) {
  if (const auto* vector = dyn_cast<FixedVectorType>(type)) {
    return FixedVectorType::get(vector->getElementType(), std::bit_ceil(vector->getNumElements()));
  }
  if (const auto* array = dyn_cast<ArrayType>(type)) {
    return ArrayType::get(padded(array->getElementType()), array->getNumElements());
  }
  const auto* record = dyn_cast<StructType>(type);
  if (!record) return type;
  const SmallVector<Type*> fields(map_range(record->elements(), padded));
  if (record->elements() == ArrayRef(fields)) return type;
  return StructType::get(type->getContext(), fields, record->isPacked());
}

Constant* with_padding(Constant* value) {
  Type* type = padded(value->getType());
  if (type == value->getType()) return value;
  if (value->isNullValue()) return Constant::getNullValue(type);

  SmallVector<Constant*> members;
  for (unsigned index = 0; index < member_count(value->getType()); ++index) {
    members.push_back(with_padding(value->getAggregateElement(index)));
  }
  if (auto* array = dyn_cast<ArrayType>(type)) return ConstantArray::get(array, members);
  if (auto* record = dyn_cast<StructType>(type)) return ConstantStruct::get(record, members);
  members.resize(member_count(type), Constant::getNullValue(type->getScalarType()));
  return ConstantVector::get(members);
}

}  // namespace

void spell_out_constant_data(Module& module) {
  for (GlobalVariable& variable : module.globals()) {
    if (!variable.hasInitializer() || isa<UndefValue>(variable.getInitializer())) continue;
    Constant* value = with_padding(variable.getInitializer());
    if (!value->getType()->isAggregateType()) {
      value = ConstantArray::get(ArrayType::get(value->getType(), 1), value);
    }
    variable.replaceInitializer(value);
  }
}

}  // namespace weft::nvptx
