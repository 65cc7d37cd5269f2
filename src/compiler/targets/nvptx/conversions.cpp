#include "compiler/targets/nvptx/conversions.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/KnownBits.h>

#include <bit>

#include "compiler/ir/instructions.hpp"

namespace weft::nvptx {
namespace {

using namespace llvm;

constexpr float magic = 0x1.8p23F;

/// Recent cards convert a whole word at speed. It is its parts that are slow.
constexpr unsigned narrow_bits = 16;

bool has_narrow_source(const CastInst& conversion) {
  const Value* source = conversion.getOperand(0);
  const DataLayout& layout = conversion.getDataLayout();
  if (source->getType()->isIntOrIntVectorTy(1)) return false;  // That is a selection.
  if (isa<SIToFPInst>(conversion)) return ComputeMaxSignificantBits(source, layout) <= narrow_bits;
  return isa<UIToFPInst>(conversion) &&
         computeKnownBits(source, layout).countMaxActiveBits() <= narrow_bits;
}

}  // namespace

void convert_by_addition(Function& kernel) {
  for (CastInst* conversion : all_of_kind<CastInst>(kernel)) {
    Type* type = conversion->getType();
    if (!type->getScalarType()->isFloatTy() || !has_narrow_source(*conversion)) continue;
    IRBuilder<> builder(conversion);
    Type* word = type->getWithNewType(builder.getInt32Ty());
    const bool is_signed = isa<SIToFPInst>(conversion);
    Value* bits =
        builder.CreateBinOp(is_signed ? Instruction::Add : Instruction::Or,
                            builder.CreateIntCast(conversion->getOperand(0), word, is_signed),
                            ConstantInt::get(word, std::bit_cast<std::uint32_t>(magic)));
    replace_and_erase(*conversion, builder.CreateFSub(builder.CreateBitCast(bits, type),
                                                      ConstantFP::get(type, magic)));
  }
}

}  // namespace weft::nvptx
