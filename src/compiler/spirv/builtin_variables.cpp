#include "compiler/spirv/builtin_variables.hpp"

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/spirv/builtin_call.hpp"

namespace weft::spirv {
namespace {

using namespace llvm;

enum class Shape : std::uint8_t { size_by_dimension, size, uint, ballot };

struct Row {
  spv::BuiltIn builtin;
  const char* function;
  Shape shape;
};

constexpr Row rows[] = {
    {spv::BuiltInGlobalInvocationId, "get_global_id", Shape::size_by_dimension},
    {spv::BuiltInGlobalSize, "get_global_size", Shape::size_by_dimension},
    {spv::BuiltInGlobalOffset, "get_global_offset", Shape::size_by_dimension},
    {spv::BuiltInLocalInvocationId, "get_local_id", Shape::size_by_dimension},
    {spv::BuiltInWorkgroupSize, "get_local_size", Shape::size_by_dimension},
    {spv::BuiltInEnqueuedWorkgroupSize, "get_enqueued_local_size", Shape::size_by_dimension},
    {spv::BuiltInWorkgroupId, "get_group_id", Shape::size_by_dimension},
    {spv::BuiltInNumWorkgroups, "get_num_groups", Shape::size_by_dimension},
    {spv::BuiltInGlobalLinearId, "get_global_linear_id", Shape::size},
    {spv::BuiltInLocalInvocationIndex, "get_local_linear_id", Shape::size},
    {spv::BuiltInWorkDim, "get_work_dim", Shape::uint},
    {spv::BuiltInSubgroupSize, "get_sub_group_size", Shape::uint},
    {spv::BuiltInSubgroupMaxSize, "get_max_sub_group_size", Shape::uint},
    {spv::BuiltInNumSubgroups, "get_num_sub_groups", Shape::uint},
    {spv::BuiltInNumEnqueuedSubgroups, "get_enqueued_num_sub_groups", Shape::uint},
    {spv::BuiltInSubgroupId, "get_sub_group_id", Shape::uint},
    {spv::BuiltInSubgroupLocalInvocationId, "get_sub_group_local_id", Shape::uint},
    {spv::BuiltInSubgroupEqMask, "get_sub_group_eq_mask", Shape::ballot},
    {spv::BuiltInSubgroupGeMask, "get_sub_group_ge_mask", Shape::ballot},
    {spv::BuiltInSubgroupGtMask, "get_sub_group_gt_mask", Shape::ballot},
    {spv::BuiltInSubgroupLeMask, "get_sub_group_le_mask", Shape::ballot},
    {spv::BuiltInSubgroupLtMask, "get_sub_group_lt_mask", Shape::ballot},
};

const Row& row_of(Word builtin) {
  for (const Row& row : rows) {
    if (static_cast<Word>(row.builtin) == builtin) return row;
  }
  reject("OpenCL has no built-in variable " + Twine(builtin));
}

/// Some producers declare another width than OpenCL asks for, and it costs nothing to obey.
void fill(Reader& reader, const Row& row, AllocaInst& copy) {
  Builder& builder = reader.builder;
  Type* type = copy.getAllocatedType();
  const unsigned width = row.shape == Shape::size_by_dimension ? 3
                         : row.shape == Shape::ballot          ? 4
                                                               : 1;
  expect(type->isIntOrIntVectorTy() && width_of(type) == width,
         "a built-in variable has the wrong type");

  if (row.shape != Shape::size_by_dimension) {
    Type* result = type->getWithNewBitWidth(row.shape == Shape::size ? 64 : 32);
    Value* value = BuiltinCall(reader, row.function).returning(result);
    builder.CreateStore(builder.CreateZExtOrTrunc(value, type), &copy);
    return;
  }
  Value* sizes = PoisonValue::get(type);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    Value* size = BuiltinCall(reader, row.function)
                      .with_uint(builder.getInt32(dimension))
                      .returning(builder.getInt64Ty());
    size = builder.CreateZExtOrTrunc(size, type->getScalarType());
    sizes = builder.CreateInsertElement(sizes, size, dimension);
  }
  builder.CreateStore(sizes, &copy);
}

void replace(Reader& reader, GlobalVariable& variable, Word builtin) {
  convertUsersOfConstantsToInstructions(&variable);
  variable.removeDeadConstantUsers();
  SmallDenseMap<Function*, AllocaInst*> copies;
  for (Use& use : make_early_inc_range(variable.uses())) {
    auto* user = dyn_cast<llvm::Instruction>(use.getUser());
    expect(user, "the address of a built-in variable is used outside functions");
    AllocaInst*& copy = copies[user->getFunction()];
    if (!copy) {
      reader.builder.SetInsertPointPastAllocas(user->getFunction());
      copy = reader.builder.CreateAlloca(variable.getValueType(), private_space);
      fill(reader, row_of(builtin), *copy);
    }
    use.set(copy);
  }
  variable.eraseFromParent();
}

}  // namespace

void replace_builtin_variables(Reader& reader) {
  for (const auto& [variable, builtin] : reader.builtin_variables) {
    replace(reader, *variable, builtin);
  }
}

}  // namespace weft::spirv
