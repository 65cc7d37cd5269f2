// Puts __local variables and arguments in a block's shared memory.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <cstdint>

namespace weft::nvptx {

/// Whether `value` is a __local variable or argument, or a constant derived from one.
bool names_local_memory(const llvm::Value& value);

/// The size of the __local variables that are in use, for one group.
std::uint64_t static_local_bytes(const llvm::Module& module);

/// Which of a block's groups a work-item belongs to.
struct GroupInBlock {
  llvm::Value* index;  ///< An i64.
  std::uint32_t count;
};

/// Gives each group of a block its own variables and its own part of the dynamic memory, and makes
/// each __local argument, which arrives as an offset, an address. `builder` is at the entry.
void place_local_memory(llvm::IRBuilderBase& builder, GroupInBlock group,
                        llvm::Value* dynamic_bytes);

}  // namespace weft::nvptx
