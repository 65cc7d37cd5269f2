#include "compiler/sanitize/hooks.hpp"

#include "compiler/ir/primitives.hpp"

namespace weft {
namespace {

using namespace llvm;

Value* linear_id(IRBuilderBase& builder, Primitive id, Primitive size) {
  Value* linear = call_primitive(builder, id, 2u);
  for (const unsigned dimension : {1, 0}) {
    linear = builder.CreateMul(linear, call_primitive(builder, size, dimension));
    linear = builder.CreateAdd(linear, call_primitive(builder, id, dimension));
  }
  return linear;
}

Value* load_invariant(IRBuilderBase& builder, Type* type, Value* address) {
  LoadInst* load = builder.CreateLoad(type, address);
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

}  // namespace

Hooks::Hooks(Function& kernel, CheckTables& tables) : tables_(tables) {
  IRBuilder<> builder(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* group = linear_id(builder, Primitive::group_id, Primitive::num_groups);
  Value* item = linear_id(builder, Primitive::local_id, Primitive::local_size);
  work_item_ = builder.CreateAdd(builder.CreateShl(group, local_id_bits), item);
}

Value* Hooks::call_access(IRBuilderBase& builder, CheckedSite site, Value* object, Value* offset,
                          Value* detail) {
  return builder.CreateIsNotNull(call(builder, offsetof(CheckHooks, access), builder.getInt32Ty(),
                                      site, {object, offset, detail}));
}

void Hooks::call_event(IRBuilderBase& builder, CheckedSite site) {
  call(builder, offsetof(CheckHooks, event), builder.getVoidTy(), site, {});
}

Value* Hooks::load_extent(IRBuilderBase& builder, Value* object, size_t member_offset) {
  Value* extents =
      load_member(builder, builder.getPtrTy(global_space), offsetof(CheckHooks, extents));
  Type* row = ArrayType::get(builder.getInt8Ty(), sizeof(ObjectExtent));
  Value* member = builder.CreateGEP(row, extents, {object, builder.getInt32(member_offset)});
  return load_invariant(builder, builder.getInt64Ty(), member);
}

Value* Hooks::load_member(IRBuilderBase& builder, Type* type, size_t offset) {
  Value* hooks = call_primitive(builder, Primitive::checker);
  return load_invariant(builder, type, builder.CreatePtrAdd(hooks, builder.getInt64(offset)));
}

Value* Hooks::call(IRBuilderBase& builder, size_t hook_offset, Type* result, CheckedSite site,
                   ArrayRef<Value*> more_operands) {
  const auto [place, is_new] = place_indices_.try_emplace(
      lines_.place_of(builder.getCurrentDebugLocation()), tables_.places.size());
  if (is_new) tables_.places.push_back(place->first);
  site.place = place->second;
  if (tables_.sites.size() >> CheckTables::site_bits) {
    reportFatalUsageError("the kernel has too many accesses to be checked");
  }

  SmallVector<Value*> operands = {call_primitive(builder, Primitive::checker), work_item_,
                                  builder.getInt32(tables_.sites.size())};
  append_range(operands, more_operands);
  tables_.sites.push_back(site);

  const auto types = to_vector(map_range(operands, std::mem_fn(&Value::getType)));
  CallInst* call =
      builder.CreateCall(FunctionType::get(result, types, false),
                         load_member(builder, builder.getPtrTy(), hook_offset), operands);
  call->setOnlyAccessesInaccessibleMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  call->addFnAttr(Attribute::NoMerge);
  return call;
}

}  // namespace weft
