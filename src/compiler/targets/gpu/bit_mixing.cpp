#include "compiler/targets/gpu/bit_mixing.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace weft::gpu {
namespace {

using namespace llvm;

/// About one round of SHA-256.
constexpr std::size_t least_operations = 24;

/// Of a block's operations, sums are at least one in so many, and others at most.
constexpr std::size_t minor_share = 8;

}  // namespace

bool is_sum_of_words(const Value& value) {
  const auto* sum = dyn_cast<BinaryOperator>(&value);
  return sum && sum->getOpcode() == Instruction::Add && sum->getType()->isIntOrIntVectorTy(32);
}

bool moves_bits(const Value& value) {
  if (const auto* call = dyn_cast<IntrinsicInst>(&value)) {
    return call->getIntrinsicID() == Intrinsic::fshl || call->getIntrinsicID() == Intrinsic::fshr;
  }
  return isa<Instruction>(value) && cast<Instruction>(value).isShift();
}

bool mixes_bits(const BasicBlock& block) {
  std::size_t sums = 0;
  std::size_t logic = 0;
  std::size_t others = 0;
  for (const Instruction& operation : block) {
    if (is_sum_of_words(operation)) {
      ++sums;
    } else if (operation.isBitwiseLogicOp() || moves_bits(operation)) {
      ++logic;
    } else if (!isa<PHINode, ExtractElementInst, InsertElementInst, ShuffleVectorInst>(operation)) {
      ++others;
    }
  }
  const std::size_t all = sums + logic + others;
  return all >= least_operations && 2 * logic >= sums && minor_share * sums >= all &&
         minor_share * others <= all;
}

}  // namespace weft::gpu
