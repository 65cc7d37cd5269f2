// Limits on what may be built. docs/reliability.md lists them with the compiler's own.
#pragma once

#include <cstdint>

namespace weft {

/// Of a program's source or SPIR-V, and of each header.
inline constexpr std::uint64_t max_source_bytes = 64 << 20;

/// Of parentheses, of brackets and of braces.
inline constexpr std::uint32_t max_nesting = 1024;

/// Of a kernel's argument block.
inline constexpr std::uint64_t max_argument_bytes = 1 << 20;

/// Of the memory that one compiler process may allocate.
inline constexpr std::uint64_t max_compiler_bytes = std::uint64_t{4} << 30;

/// Of a message between the library and the compiler.
inline constexpr std::uint64_t max_message_bytes = 1 << 30;

}  // namespace weft
