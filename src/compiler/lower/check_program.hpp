// Finds at build time what would keep a kernel from being lowered at its first launch.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include <cstdint>

namespace weft {

/// The most instructions that a kernel may have once the program's functions are inlined into it.
inline constexpr std::uint64_t max_inlined_instructions = 2'000'000;

/// The most private memory that a work-item may have.
inline constexpr std::uint64_t max_private_bytes = 16 << 20;

/// Refuses a linked executable whose kernels reach recursion, an indirect call or an undefined
/// symbol, or pass a limit. The error's text is fit for the build log.
llvm::Error check_program(const llvm::Module& program);

}  // namespace weft
