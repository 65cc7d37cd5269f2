// Puts __local variables and arguments in a block's shared memory.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <cstdint>

namespace weft::gpu {

/// Whether `value` is a variable in shared memory, or a constant derived from one.
bool names_local_memory(const llvm::Value& value);

/// A __local argument arrives as an i64 offset into the block's dynamic shared memory.
llvm::Value* address_of_local_argument(llvm::IRBuilderBase& builder, llvm::Value* offset);

bool uses_local_arguments(const llvm::Module& module);

/// A store to shared memory of what a read-only load in its block has fetched for it alone.
bool is_tile_copy(const llvm::Instruction& instruction);

/// The size of the __local variables that are in use, for one group.
std::uint64_t static_local_bytes(const llvm::Module& module);

/// Which of a block's groups a work-item belongs to.
struct GroupInBlock {
  llvm::Value* index;  ///< An i64.
  std::uint32_t count;
};

/// Gives each group of a block its own variables and its own part of the dynamic memory. `builder`
/// is at the entry.
void place_local_memory(llvm::IRBuilderBase& builder, GroupInBlock group,
                        llvm::Value* dynamic_bytes);

/// Packs the variables into static_local_bytes. If that is past most_declared_local_bytes, they go
/// to the start of the dynamic memory.
///
/// Requires: no more optimisation, which could no longer tell them apart.
void lay_out_variables(llvm::Module& module);

}  // namespace weft::gpu
