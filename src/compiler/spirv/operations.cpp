#include "compiler/spirv/operations.hpp"

#include <spirv/unified1/OpenCL.std.h>

#include "compiler/ir/components.hpp"

namespace weft::spirv {

using namespace llvm;

namespace {

constexpr std::array families = {
    translate_memory,    translate_arithmetic, translate_comparison,
    translate_composite, translate_conversion, translate_extended,
    translate_atomic,    translate_group,      translate_image,
};

constexpr spv::Op hints[] = {
    spv::OpNop,
    spv::OpLine,
    spv::OpNoLine,
    spv::OpSelectionMerge,
    spv::OpLoopMerge,
    spv::OpLifetimeStart,
    spv::OpLifetimeStop,
    spv::OpAssumeTrueKHR,
    spv::OpAliasDomainDeclINTEL,
    spv::OpAliasScopeDeclINTEL,
    spv::OpAliasScopeListDeclINTEL,
    op_subgroup_block_prefetch,
    // The wait that must follow is a whole barrier.
    spv::OpControlBarrierArriveINTEL,
};

/// An image has none.
bool has_zero(const Type* type) {
  const auto* opaque = dyn_cast<TargetExtType>(type);
  return !opaque || opaque->hasProperty(TargetExtType::HasZeroInit);
}

}  // namespace

Value* translate_operation(Reader& reader, const Instruction& instruction) {
  for (const auto family : families) {
    if (Value* value = family(reader, instruction)) return value;
  }
  reject(instruction.name() + " is not supported");
}

bool is_only_a_hint(const Reader& reader, const Instruction& instruction) {
  if (instruction.opcode != spv::OpExtInst) return is_contained(hints, instruction.opcode);
  const StringRef set = reader.annotations.instruction_set(instruction[0]);
  if (set == "OpenCL.std") return instruction[1] == OpenCLLIB::Prefetch;
  return set.starts_with("NonSemantic.") || set.contains("DebugInfo");
}

Constant* zero_of(Type* type) {
  return has_zero(type) ? Constant::getNullValue(type) : PoisonValue::get(type);
}

std::uint64_t part_count(const Type* type) {
  expect(type->isAggregateType() || type->isVectorTy(), "a scalar is used as a composite");
  return member_count(type);
}

const char* rounding_suffix(Word mode) {
  constexpr const char* suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
  expect(mode < std::size(suffixes), "there is no such rounding mode");
  return suffixes[mode];
}

}  // namespace weft::spirv
