#include "compiler/lower/known_arguments.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/instructions.hpp"

namespace weft {
namespace {

using namespace llvm;

std::optional<std::uint8_t> known_byte(const LaunchFacts& facts, unsigned argument,
                                       std::uint64_t offset) {
  for (const KnownBytes& known : facts.known) {
    if (known.argument == argument && offset - known.offset < std::min(known.size, 8u)) {
      return known.value >> 8 * (offset - known.offset);
    }
  }
  return std::nullopt;
}

/// The value of `type` at `offset` in an argument's slot, or null if a byte of it is unknown.
Constant* known_value(const LaunchFacts& facts, unsigned argument, std::uint64_t offset,
                      Type* type) {
  const unsigned width = type->getPrimitiveSizeInBits();  // Zero for pointers and aggregates.
  if (width == 0 || width % 8 != 0) return nullptr;
  APInt bits(width, 0);
  for (unsigned index = 0; index < width / 8; ++index) {
    const std::optional<std::uint8_t> byte = known_byte(facts, argument, offset + index);
    if (!byte) return nullptr;
    bits.insertBits(*byte, 8 * index, 8);
  }
  return ConstantExpr::getBitCast(ConstantInt::get(type->getContext(), bits), type);
}

void fold_loads_at(Value& pointer, std::uint64_t offset, unsigned argument,
                   const LaunchFacts& facts) {
  for (User* user : make_early_inc_range(pointer.users())) {
    if (auto* load = dyn_cast<LoadInst>(user)) {
      Constant* value = known_value(facts, argument, offset, load->getType());
      if (value) replace_and_erase(*load, value);
    } else if (isa<AddrSpaceCastInst>(user)) {
      fold_loads_at(*user, offset, argument, facts);
    } else if (auto* member = dyn_cast<GetElementPtrInst>(user)) {
      APInt step(64, 0);
      if (member->accumulateConstantOffset(member->getDataLayout(), step)) {
        fold_loads_at(*member, offset + step.getZExtValue(), argument, facts);
      }
    }
  }
}

}  // namespace

void fold_known_loads(Value& slot, unsigned argument, const LaunchFacts& facts) {
  fold_loads_at(slot, 0, argument, facts);
}

void apply_known_arguments(Function& kernel, const LaunchFacts& facts) {
  for (llvm::Argument& parameter : kernel.args()) {
    if (parameter.hasByValAttr()) {
      fold_known_loads(parameter, parameter.getArgNo(), facts);
    } else if (Constant* value = known_value(facts, parameter.getArgNo(), 0, parameter.getType())) {
      parameter.replaceAllUsesWith(value);
    }
  }
}

}  // namespace weft
