#include "compiler/vectorize/shuffles.hpp"

#include <llvm/Analysis/VectorUtils.h>

namespace weft {
namespace {

using namespace llvm;

unsigned width_of(const Value* vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

/// Alternates between two vectors, within each block of `block` elements, taking from the lower or
/// the upper half of the block.
SmallVector<int> zip_picks(unsigned width, unsigned block, unsigned half) {
  SmallVector<int> picks;
  for (unsigned lane = 0; lane < width; ++lane) {
    const unsigned place = lane % block;
    picks.push_back(
        static_cast<int>(lane - place + half * block / 2 + place / 2 + place % 2 * width));
  }
  return picks;
}

/// Each round is a perfect shuffle, which rotates the bits of an element's index by one.
Values zip_rounds(IRBuilderBase& ir, Values vectors, unsigned block) {
  const size_t count = vectors.size();
  for (size_t done = 1; done < count; done *= 2) {
    Values next;
    for (size_t index = 0; index < count; ++index) {
      next.push_back(
          ir.CreateShuffleVector(vectors[index / 2], vectors[index / 2 + count / 2],
                                 zip_picks(width_of(vectors.front()), block, index % 2)));
    }
    vectors = std::move(next);
  }
  return vectors;
}

}  // namespace

Values deinterleave(IRBuilderBase& ir, Values vectors) {
  const size_t count = vectors.size();
  for (size_t done = 1; done < count; done *= 2) {
    Values next;
    for (const unsigned parity : {0, 1}) {
      for (size_t index = 0; index < count; index += 2) {
        next.push_back(
            ir.CreateShuffleVector(vectors[index], vectors[index + 1],
                                   createStrideMask(parity, 2, width_of(vectors.front()))));
      }
    }
    vectors = std::move(next);
  }
  return vectors;
}

Values interleave(IRBuilderBase& ir, Values fields) {
  const unsigned width = width_of(fields.front());
  return zip_rounds(ir, std::move(fields), width);
}

Values transpose_blocks(IRBuilderBase& ir, Values vectors) {
  const unsigned block = vectors.size();
  return zip_rounds(ir, std::move(vectors), block);
}

}  // namespace weft
