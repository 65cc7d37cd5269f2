// Accesses whose lanes may lie anywhere: by the processor's gathers, or lane by lane.
#include "compiler/vectorize/transfer.hpp"

#include "compiler/analysis/addresses.hpp"

namespace weft {
namespace {

using namespace llvm;

Values by_instruction(GangBuilder& builder, const Transfer& transfer,
                      const LaneAddresses& addresses) {
  IRBuilder<>& ir = builder.ir;
  Values fields;
  for (auto [field, displacement] : enumerate(transfer.displacements)) {
    Value* bytes = ir.getInt64(displacement);
    Value* pointers = addresses.root
                          ? ir.CreatePtrAdd(ir.CreatePtrAdd(addresses.root, bytes), addresses.lanes)
                          : ir.CreatePtrAdd(addresses.lanes, bytes);
    VectorType* type = builder.vector_type(transfer.type);
    CallInst* access = transfer.is_store()
                           ? ir.CreateMaskedScatter(transfer.stored[field], pointers,
                                                    transfer.alignment, transfer.mask)
                           : ir.CreateMaskedGather(type, pointers, transfer.alignment,
                                                   transfer.mask, Constant::getNullValue(type));
    access->setAAMetadata(transfer.aliasing);
    if (!transfer.is_store()) fields.push_back(access);
  }
  return fields;
}

Values by_loop(GangBuilder& builder, const Transfer& transfer, const LaneAddresses& addresses) {
  IRBuilder<>& ir = builder.ir;
  return builder.for_each_lane(transfer.mask, false, [&](Value* lane) {
    Value* address = addresses.of_lane(ir, lane);
    Values fields;
    for (auto [field, displacement] : enumerate(transfer.displacements)) {
      Value* pointer = ir.CreatePtrAdd(address, ir.getInt64(displacement));
      if (transfer.is_store()) {
        transfer.store(ir, ir.CreateExtractElement(transfer.stored[field], lane), pointer);
      } else {
        fields.push_back(transfer.load(ir, transfer.type, pointer));
      }
    }
    return fields;
  });
}

}  // namespace

LaneAddresses lane_addresses(GangBuilder& builder, Value* pointer, unsigned part) {
  const Address address = decompose_address(pointer);
  if (!address.offset || !builder.shapes.of(address.root).is_uniform()) {
    return {nullptr, builder.vector(pointer, part)};
  }
  Value* root = builder.scalar(address.root, 0);
  return {builder.ir.CreatePtrAdd(root, builder.ir.getInt64(address.displacement)),
          builder.vector(address.offset, part)};
}

Values transfer_scattered(GangBuilder& builder, const Transfer& transfer,
                          const LaneAddresses& addresses, bool compact) {
  const VectorUnit& unit = builder.options.unit;
  const bool has_instruction = transfer.field_bytes(builder) >= 4 &&
                               (transfer.is_store() ? unit.mask_registers : unit.gathers);

  const bool instruction_wins =
      has_instruction && unit.fast_gathers && transfer.displacements.size() == 1;
  if (builder.options.thorough && !compact && !instruction_wins) {
    return transfer_records(builder, transfer, addresses);
  }
  return has_instruction ? by_instruction(builder, transfer, addresses)
                         : by_loop(builder, transfer, addresses);
}

}  // namespace weft
