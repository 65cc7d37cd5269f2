// Finds the code of hashes, ciphers and random generators: logic, shifts and sums, and little else.
#pragma once

#include <llvm/IR/BasicBlock.h>

namespace weft::gpu {

/// A sum of 32-bit integers, or of vectors of them.
bool is_sum_of_words(const llvm::Value& value);

/// A shift or a rotation.
bool moves_bits(const llvm::Value& value);

/// Whether `block` is such code, and has enough sums that it matters which unit makes them.
bool mixes_bits(const llvm::BasicBlock& block);

}  // namespace weft::gpu
