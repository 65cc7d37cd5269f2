// Integer division, for which no processor has a vector instruction.
#include "compiler/vectorize/operations.hpp"

namespace weft {
namespace {

using namespace llvm;

struct Division {
  bool is_signed;
  bool is_remainder;
  Value* dividends;
  Value* divisors;
  Value* shared_divisor;  ///< A scalar, if all lanes have the same. Otherwise null.
};

/// For up to 32 bits. In doubles, (n + 1/2) / d is at least 2^-33 of itself away from a whole
/// number, so two roundings cannot change its whole part. The reciprocal of a shared divisor is a
/// scalar, and leaves any loop with the divisor.
Value* divide_in_doubles(GangBuilder& builder, const Division& division) {
  IRBuilder<>& ir = builder.ir;
  const auto to_double = [&](Value* value) {
    return ir.CreateCast(division.is_signed ? Instruction::SIToFP : Instruction::UIToFP, value,
                         value->getType()->getWithNewType(ir.getDoubleTy()));
  };
  Value* real = to_double(division.dividends);
  Value* half = ConstantFP::get(real->getType(), 0.5);
  real = ir.CreateFAdd(real, division.is_signed ? ir.CreateCopySign(half, real) : half);
  if (division.shared_divisor) {
    Value* one = ConstantFP::get(ir.getDoubleTy(), 1);
    real =
        ir.CreateFMul(real, builder.splat(ir.CreateFDiv(one, to_double(division.shared_divisor))));
  } else {
    real = ir.CreateFDiv(real, to_double(division.divisors));
  }
  Value* quotients = ir.CreateCast(division.is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                                   real, division.dividends->getType());
  return division.is_remainder
             ? ir.CreateSub(division.dividends, ir.CreateMul(quotients, division.divisors))
             : quotients;
}

/// Most longs that are divided are ids and sizes, which fit in 32 bits. Others go lane by lane.
Value* divide_longs(GangBuilder& builder, const Division& division, Instruction::BinaryOps opcode,
                    Value* active) {
  IRBuilder<>& ir = builder.ir;
  Type* type = division.dividends->getType();
  Value* dividends = ir.CreateSelect(active, division.dividends, ConstantInt::get(type, 1));
  Value* divisors = ir.CreateSelect(active, division.divisors, ConstantInt::get(type, 1));
  const auto narrow = [&](Value* value) {
    return value ? ir.CreateTrunc(value, value->getType()->getWithNewBitWidth(32)) : nullptr;
  };
  const auto as_words = [&] {
    const Division words{false, division.is_remainder, narrow(dividends), narrow(divisors),
                         narrow(division.shared_divisor)};
    return Values{ir.CreateZExt(divide_in_doubles(builder, words), type)};
  };
  const auto by_lane = [&] { return Values{ir.CreateBinOp(opcode, dividends, divisors)}; };
  Value* high_bits = ir.CreateLShr(ir.CreateFreeze(ir.CreateOr(dividends, divisors)), 32);
  return builder.if_else(builder.all(ir.CreateIsNull(high_bits)), as_words, by_lane).front();
}

}  // namespace

Value* emit_division(GangBuilder& builder, BinaryOperator& instruction, const Mask& mask,
                     unsigned part) {
  const Instruction::BinaryOps opcode = instruction.getOpcode();
  Value* divisor = instruction.getOperand(1);
  const Division division{
      .is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem,
      .is_remainder = opcode == Instruction::SRem || opcode == Instruction::URem,
      .dividends = builder.vector(instruction.getOperand(0), part),
      .divisors = builder.vector(divisor, part),
      .shared_divisor = builder.shapes.of(divisor).is_uniform_in_row()
                            ? builder.scalar(divisor, part / builder.gang.vectors)
                            : nullptr};
  if (instruction.getType()->getIntegerBitWidth() <= 32)
    return divide_in_doubles(builder, division);
  const bool per_row = builder.shapes.of(&instruction).per_row();
  return divide_longs(builder, division, opcode, builder.mask_for_copy(mask, per_row, part));
}

}  // namespace weft
