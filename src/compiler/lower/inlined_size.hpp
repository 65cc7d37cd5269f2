// Works out how large functions become once everything is inlined into them, without doing it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/Error.h>

#include <cstdint>

namespace weft {

/// The numbers saturate.
struct InlinedSize {
  std::uint64_t instructions = 0;
  std::uint64_t private_bytes = 0;
};

using InlinedSizes = llvm::DenseMap<const llvm::Value*, InlinedSize>;

/// Each of `functions` comes after all that it calls. A builtin counts in full, whatever its
/// operands would fold away. Reading builtins takes time, so they are overestimated if that leaves
/// every function within `limit` instructions.
llvm::Expected<InlinedSizes> inlined_sizes(llvm::ArrayRef<const llvm::Function*> functions,
                                           std::uint64_t limit);

}  // namespace weft
