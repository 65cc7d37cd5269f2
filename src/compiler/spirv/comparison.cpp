// Comparisons, tests of a float's class, and selection.
#include "compiler/spirv/builtin_call.hpp"
#include "compiler/spirv/operations.hpp"

namespace weft::spirv {
namespace {

using namespace llvm;

struct ComparisonRow {
  spv::Op opcode;
  CmpInst::Predicate predicate;
};

constexpr ComparisonRow comparison_rows[] = {
    {spv::OpIEqual, CmpInst::ICMP_EQ},
    {spv::OpINotEqual, CmpInst::ICMP_NE},
    {spv::OpLogicalEqual, CmpInst::ICMP_EQ},
    {spv::OpLogicalNotEqual, CmpInst::ICMP_NE},
    {spv::OpPtrEqual, CmpInst::ICMP_EQ},
    {spv::OpPtrNotEqual, CmpInst::ICMP_NE},
    {spv::OpULessThan, CmpInst::ICMP_ULT},
    {spv::OpULessThanEqual, CmpInst::ICMP_ULE},
    {spv::OpUGreaterThan, CmpInst::ICMP_UGT},
    {spv::OpUGreaterThanEqual, CmpInst::ICMP_UGE},
    {spv::OpSLessThan, CmpInst::ICMP_SLT},
    {spv::OpSLessThanEqual, CmpInst::ICMP_SLE},
    {spv::OpSGreaterThan, CmpInst::ICMP_SGT},
    {spv::OpSGreaterThanEqual, CmpInst::ICMP_SGE},
    {spv::OpOrdered, CmpInst::FCMP_ORD},
    {spv::OpUnordered, CmpInst::FCMP_UNO},
    {spv::OpLessOrGreater, CmpInst::FCMP_ONE},
    {spv::OpFOrdEqual, CmpInst::FCMP_OEQ},
    {spv::OpFOrdNotEqual, CmpInst::FCMP_ONE},
    {spv::OpFOrdLessThan, CmpInst::FCMP_OLT},
    {spv::OpFOrdLessThanEqual, CmpInst::FCMP_OLE},
    {spv::OpFOrdGreaterThan, CmpInst::FCMP_OGT},
    {spv::OpFOrdGreaterThanEqual, CmpInst::FCMP_OGE},
    {spv::OpFUnordEqual, CmpInst::FCMP_UEQ},
    {spv::OpFUnordNotEqual, CmpInst::FCMP_UNE},
    {spv::OpFUnordLessThan, CmpInst::FCMP_ULT},
    {spv::OpFUnordLessThanEqual, CmpInst::FCMP_ULE},
    {spv::OpFUnordGreaterThan, CmpInst::FCMP_UGT},
    {spv::OpFUnordGreaterThanEqual, CmpInst::FCMP_UGE},
};

struct ClassRow {
  spv::Op opcode;
  const char* builtin;
};

constexpr ClassRow class_rows[] = {
    {spv::OpIsNan, "isnan"},       {spv::OpIsInf, "isinf"},        {spv::OpIsFinite, "isfinite"},
    {spv::OpIsNormal, "isnormal"}, {spv::OpSignBitSet, "signbit"},
};

Value* compare(Reader& reader, const Instruction& instruction, CmpInst::Predicate predicate) {
  Value* left = reader.value(instruction[0]);
  Value* right = reader.value(instruction[1]);
  const Type* type = left->getType();
  const bool suits = CmpInst::isFPPredicate(predicate)
                         ? type->isFPOrFPVectorTy()
                         : type->isIntOrIntVectorTy() || type->isPointerTy();
  expect(suits && right->getType() == type, "a comparison's operands have the wrong types");
  return reader.builder.CreateCmp(predicate, left, right);
}

Value* select(Reader& reader, const Instruction& instruction) {
  Value* condition = reader.value(instruction[0]);
  Value* yes = reader.value(instruction[1]);
  Value* no = reader.value(instruction[2]);
  expect(!SelectInst::areInvalidOperands(condition, yes, no),
         "the operands of OpSelect have the wrong types");
  return reader.builder.CreateSelect(condition, yes, no);
}

}  // namespace

Value* translate_comparison(Reader& reader, const Instruction& instruction) {
  if (const auto* row = row_for(comparison_rows, instruction.opcode)) {
    return compare(reader, instruction, row->predicate);
  }
  if (const auto* row = row_for(class_rows, instruction.opcode)) {
    return BuiltinCall(reader, row->builtin)
        .with(reader.value(instruction[0]))
        .returning(reader.result_type(instruction));
  }
  return instruction.opcode == spv::OpSelect ? select(reader, instruction) : nullptr;
}

}  // namespace weft::spirv
