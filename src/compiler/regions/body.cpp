#include "compiler/regions/body.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/primitives.hpp"
#include "compiler/regions/ids.hpp"

namespace weft {
namespace {

using namespace llvm;

Function& add_parameters(Function& kernel) {
  LLVMContext& context = kernel.getContext();
  SmallVector<Type*> types(kernel.getFunctionType()->params());
  types.push_back(PointerType::get(context, local_space));
  types.append(3, PointerType::get(context, private_space));
  types.append(3, Type::getInt64Ty(context));
  auto* type = FunctionType::get(Type::getVoidTy(context), types, false);
  Function& body = *Function::Create(type, Function::InternalLinkage, "body", kernel.getParent());
  body.setAttributes(kernel.getAttributes());
  body.setSubprogram(kernel.getSubprogram());
  body.splice(body.begin(), &kernel);
  for (auto [old, moved] : zip_first(kernel.args(), body.args())) {
    old.replaceAllUsesWith(&moved);
    moved.takeName(&old);
  }
  kernel.eraseFromParent();

  // The vectoriser takes these two to mean padded memory of one thread's own.
  for (const Parameter own : {Parameter::local, Parameter::scratch}) {
    parameter(body, own)->addAttr(Attribute::NoAlias);
    parameter(body, own)->addAttr(Attribute::Writable);
  }
  parameter(body, Parameter::state_in)->addAttr(Attribute::NoAlias);
  parameter(body, Parameter::state_out)->addAttr(Attribute::NoAlias);
  return body;
}

/// Local ids from the linear one. Dimensions that are known to be unused cost no division.
std::array<Value*, 3> split_linear_id(IRBuilderBase& builder, Value* linear,
                                      const LaunchFacts& facts) {
  std::array<Value*, 3> ids{};
  Value* rest = builder.CreateTrunc(linear, builder.getInt32Ty());
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    const auto is_unused = [&](unsigned d) {
      return d > 2 || facts.local_size[d] == 1 || facts.global_size[d] == 1;
    };
    Value* id = rest;
    if (is_unused(dimension + 1) && is_unused(dimension + 2)) {
      rest = builder.getInt32(0);
    } else {
      Value* size =
          builder.CreateTrunc(local_size(builder, dimension, facts), builder.getInt32Ty());
      const auto* known = dyn_cast<ConstantInt>(size);
      const bool shifts = known && known->getValue().isPowerOf2();
      id = shifts ? builder.CreateAnd(rest, known->getValue() - 1) : builder.CreateURem(rest, size);
      rest = shifts ? builder.CreateLShr(rest, known->getValue().logBase2())
                    : builder.CreateUDiv(rest, size);
    }
    ids[dimension] = builder.CreateZExt(id, builder.getInt64Ty());
  }
  return ids;
}

}  // namespace

llvm::Argument* parameter(Function& body, Parameter which) {
  return body.getArg(body.arg_size() - parameter_count + static_cast<unsigned>(which));
}

llvm::Argument* id_parameter(Function& body, unsigned dimension) {
  return body.getArg(parameter(body, Parameter::id_0)->getArgNo() + dimension);
}

Shapes::Seeds gang_seeds(Function& body, const Axes& axes, unsigned lanes, unsigned rows) {
  return {{id_parameter(body, axes.lanes), Shape::counting(lanes)},
          {id_parameter(body, axes.rows), Shape::uniform(rows > 1)}};
}

Shapes::Seeds group_seeds(Function& body) {
  Shapes::Seeds seeds;
  for (unsigned d = 0; d < 3; ++d) seeds.emplace_back(id_parameter(body, d), Shape::varying(false));
  return seeds;
}

Function& make_body(Function& kernel, Ids ids, const LaunchFacts& facts) {
  Function& body = add_parameters(kernel);
  std::array<Value*, 3> values{id_parameter(body, 0), id_parameter(body, 1), id_parameter(body, 2)};
  IRBuilder<> builder(&body.getEntryBlock(), body.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (ids == Ids::linear) values = split_linear_id(builder, values[0], facts);

  for (Instruction& call : make_early_inc_range(instructions(body))) {
    const auto primitive = primitive_of(&call);
    if (primitive == Primitive::global_id || primitive == Primitive::local_id) {
      call.replaceAllUsesWith(values[dimension_of(&call)]);
    } else if (primitive == Primitive::sub_group_local_id) {
      // Its range, which spell_out_ids set, is the sub-group size.
      builder.SetInsertPoint(&call);
      const APInt last = cast<CallInst>(call).getRange()->getUnsignedMax();
      call.replaceAllUsesWith(
          builder.CreateAnd(builder.CreateTrunc(id_parameter(body, 0), call.getType()), last));
    } else {
      continue;
    }
    call.eraseFromParent();
  }
  return body;
}

SmallVector<BasicBlock*> copy_code(Function& from, Function& to, ArrayRef<Value*> arguments) {
  ValueToValueMapTy map;
  for (auto [parameter, argument] : zip_equal(from.args(), arguments)) map[&parameter] = argument;
  SmallVector<BasicBlock*> copies;
  for (BasicBlock& block : from) {
    copies.push_back(CloneBasicBlock(&block, map, "", &to));
    map[&block] = copies.back();
  }
  remapInstructionsInBlocks(copies, map);
  return copies;
}

}  // namespace weft
