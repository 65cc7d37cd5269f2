#include "compiler/sanitize/hooks.hpp"

#include "compiler/ir/gang_calls.hpp"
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
  group_ = linear_id(builder, Primitive::group_id, Primitive::num_groups);
  item_ = builder.CreateTrunc(linear_id(builder, Primitive::local_id, Primitive::local_size),
                              builder.getInt32Ty());
}

Value* Hooks::call_access(IRBuilderBase& builder, CheckedSite site, Value* object, Value* offset,
                          Value* detail) {
  return call(builder, offsetof(CheckHooks, access), site, {item_, object, offset, detail});
}

void Hooks::call_event(IRBuilderBase& builder, CheckedSite site) {
  call(builder, offsetof(CheckHooks, event), site, item_);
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

Value* Hooks::call(IRBuilderBase& builder, size_t hook_offset, CheckedSite site,
                   ArrayRef<Value*> own) {
  const auto [place, is_new] = place_indices_.try_emplace(
      lines_.place_of(builder.getCurrentDebugLocation()), tables_.places.size());
  if (is_new) tables_.places.push_back(place->first);
  site.place = place->second;
  if (tables_.sites.size() >> CheckTables::site_bits) {
    reportFatalUsageError("the kernel has too many accesses to be checked");
  }

  Value* number = builder.getInt32(tables_.sites.size());
  tables_.sites.push_back(site);

  Value* hook = load_member(builder, builder.getPtrTy(), hook_offset);
  return create_gang_call(builder, hook,
                          {call_primitive(builder, Primitive::checker), group_, number}, own);
}

}  // namespace weft
