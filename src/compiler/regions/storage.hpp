// Gives __local variables and private arrays their places in a thread's own memory.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstdint>

#include "compiler/regions/body.hpp"

namespace weft {

/// Numbers the work-items whose private data exist at the same time: a whole group if the kernel
/// has barriers, and otherwise one gang. Neighbouring lanes have neighbouring slots.
struct Slots {
  Axes axes;
  unsigned width = 1;  ///< Of a vector. It divides `lanes`.
  unsigned lanes = 1;
  unsigned rows = 1;
  unsigned planes = 1;
  bool wraps = false;  ///< Ids are taken modulo `lanes` and `rows`, which are powers of two.

  std::uint64_t count() const { return std::uint64_t{lanes} * rows * planes; }
  llvm::Value* lane(llvm::IRBuilderBase& builder) const;
  llvm::Value* row_start(llvm::IRBuilderBase& builder) const;
  llvm::Value* slot(llvm::IRBuilderBase& builder) const;
};

/// Hands out offsets in a block of memory.
class Layout {
 public:
  std::uint64_t reserve(std::uint64_t bytes, llvm::Align alignment);
  std::uint64_t bytes() const { return bytes_; }

 private:
  std::uint64_t bytes_ = 0;
};

/// Moves __local variables into the `local` parameter, and returns the bytes that they take.
std::uint64_t place_local_variables(llvm::Function& body);

/// Moves allocas into the `scratch` parameter. An array that is only loaded and stored is
/// interleaved by lane, so that a uniform index reads one vector. Any other stays in one piece.
///
/// Requires: narrow_addresses has run, or nothing is interleaved.
void place_private_arrays(llvm::Function& body, const Slots& slots, Layout& scratch);

}  // namespace weft
