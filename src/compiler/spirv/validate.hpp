// Holds a module to SPIR-V's rules, with SPIRV-Tools, and to those that OpenCL adds.
#pragma once

#include "compiler/spirv/instruction.hpp"

namespace weft::spirv {

/// Rejects an invalid module. The validator says little about the types of operands in
/// OpSpecConstantOp and in instructions that only kernels use, so the reader checks those itself.
void validate(llvm::ArrayRef<Word> words, llvm::ArrayRef<Instruction> instructions);

}  // namespace weft::spirv
