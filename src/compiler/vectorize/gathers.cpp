// Accesses whose lanes may lie anywhere: by the processor's gathers, or lane by lane.
#include <llvm/Analysis/VectorUtils.h>

#include "compiler/vectorize/transfer.hpp"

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

/// Takes a vector apart by way of the stack, whose loads are cheaper than extractions.
Values lanes_of(GangBuilder& builder, Value* vector) {
  IRBuilder<>& ir = builder.ir;
  Type* type = vector->getType()->getScalarType();
  AllocaInst* slot = isa<Constant>(vector) ? nullptr : builder.variable(vector->getType());
  if (slot) ir.CreateStore(vector, slot, /*isVolatile=*/true);
  Values lanes;
  for (unsigned lane = 0; lane < builder.gang.width; ++lane) {
    lanes.push_back(
        slot ? ir.CreateLoad(type, ir.CreateConstGEP1_32(type, slot, lane), /*isVolatile=*/true)
             : ir.CreateExtractElement(vector, lane));
  }
  return lanes;
}

/// The address of each lane's lowest field. An inactive lane is sent where it does no harm.
Values lane_pointers(GangBuilder& builder, const Transfer& transfer, LaneAddresses addresses,
                     std::int64_t lowest) {
  IRBuilder<>& ir = builder.ir;
  Value*& displaced = addresses.root ? addresses.root : addresses.lanes;
  displaced = ir.CreatePtrAdd(displaced, ir.getInt64(lowest));
  if (!is_all_true(transfer.mask)) {
    Value* pointers = addresses.pointers(ir);
    Value* harmless = builder.harmless_address(pointers->getType()->getScalarType());
    return lanes_of(builder, ir.CreateSelect(transfer.mask, pointers, builder.splat(harmless)));
  }
  Values pointers = lanes_of(builder, addresses.lanes);
  for (Value*& pointer : pointers) {
    if (addresses.root) pointer = ir.CreatePtrAdd(addresses.root, pointer);
  }
  return pointers;
}

/// Loads `count` neighbouring fields for each lane at once, and transposes them.
Values load_records(GangBuilder& builder, const Transfer& transfer, const Values& pointers,
                    unsigned count) {
  IRBuilder<>& ir = builder.ir;
  const unsigned width = builder.gang.width;
  const unsigned pitch = PowerOf2Ceil(count);
  const unsigned bits = 8 * count * transfer.field_bytes(builder);
  Value* all = nullptr;
  if (count == pitch && bits <= 64) {
    Type* record = count == 1 ? transfer.type : bits == 64 ? ir.getDoubleTy() : ir.getIntNTy(bits);
    all = PoisonValue::get(builder.vector_type(record));
    for (auto [lane, pointer] : enumerate(pointers)) {
      all = ir.CreateInsertElement(all, transfer.load(ir, record, pointer), lane);
    }
    if (count == 1) return {all};
    all = ir.CreateBitCast(all, FixedVectorType::get(transfer.type, width * count));
  } else {
    Values records;
    for (Value* pointer : pointers) {
      Value* record = transfer.load(ir, FixedVectorType::get(transfer.type, count), pointer);
      records.push_back(
          ir.CreateShuffleVector(record, createSequentialMask(0, count, pitch - count)));
    }
    all = concatenateVectors(ir, records);
  }
  Values fields;
  for (unsigned field = 0; field < count; ++field) {
    fields.push_back(ir.CreateShuffleVector(all, createStrideMask(field, pitch, width)));
  }
  return fields;
}

/// `fields` are neighbours, lowest first.
void store_records(GangBuilder& builder, const Transfer& transfer, const Values& pointers,
                   const Values& fields) {
  IRBuilder<>& ir = builder.ir;
  const unsigned count = fields.size();
  Value* all = count == 1 ? fields.front()
                          : ir.CreateShuffleVector(concatenateVectors(ir, fields),
                                                   createInterleaveMask(builder.gang.width, count));
  for (auto [lane, pointer] : enumerate(pointers)) {
    Value* record = count == 1
                        ? ir.CreateExtractElement(all, lane)
                        : ir.CreateShuffleVector(all, createSequentialMask(lane * count, count, 0));
    transfer.store(ir, record, pointer);
  }
}

/// The number of fields from the lowest to the highest, if a lane can move them all at once.
std::optional<unsigned> record_length(const GangBuilder& builder, const Transfer& transfer) {
  const auto [lowest, highest] = std::ranges::minmax(transfer.displacements);
  const std::int64_t size = transfer.field_bytes(builder);
  const unsigned count = (highest - lowest) / size + 1;
  const bool has_gaps = count != transfer.displacements.size();
  if (count * size > 64 || (has_gaps && transfer.is_store())) return std::nullopt;
  return count;
}

Values by_records(GangBuilder& builder, const Transfer& transfer, const LaneAddresses& addresses,
                  unsigned count) {
  const std::int64_t lowest = std::ranges::min(transfer.displacements);
  const auto place = [&](std::int64_t displacement) {
    return (displacement - lowest) / transfer.field_bytes(builder);
  };
  const Values pointers = lane_pointers(builder, transfer, addresses, lowest);
  // The stack slot for inactive lanes belongs to no alias scope.
  Transfer plain = transfer;
  if (!is_all_true(transfer.mask)) plain.aliasing = AAMDNodes();

  Values fields;
  if (transfer.is_store()) {
    fields.resize(count);
    for (auto [displacement, value] : zip_equal(transfer.displacements, transfer.stored)) {
      fields[place(displacement)] = value;
    }
    store_records(builder, plain, pointers, fields);
    return {};
  }
  const Values loaded = load_records(builder, plain, pointers, count);
  for (const std::int64_t displacement : transfer.displacements)
    fields.push_back(loaded[place(displacement)]);
  return fields;
}

}  // namespace

Values transfer_scattered(GangBuilder& builder, const Transfer& transfer,
                          const LaneAddresses& addresses, bool compact) {
  const VectorUnit& unit = builder.options.unit;
  const bool has_instruction = transfer.field_bytes(builder) >= 4 &&
                               (transfer.is_store() ? unit.mask_registers : unit.gathers);
  const auto count = record_length(builder, transfer);
  const bool instruction_wins =
      has_instruction && unit.fast_gathers && transfer.displacements.size() == 1;
  if (count && builder.options.thorough && !compact && !instruction_wins) {
    return by_records(builder, transfer, addresses, *count);
  }
  return has_instruction ? by_instruction(builder, transfer, addresses)
                         : by_loop(builder, transfer, addresses);
}

}  // namespace weft
