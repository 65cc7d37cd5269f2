// The names of OpenCL C's overloaded builtins, as Clang mangles them for spir64.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <string>

namespace weft {

/// The type of a builtin's parameter: an element, a vector of them, or a pointer to either.
struct ParameterType {
  /// Itanium's code: v, b, c, h, s, t, i, j, l, m, Dh, f and d for void, bool, char, uchar, short,
  /// ushort, int, uint, long, ulong, half, float and double. Other types go by their name, as in
  /// ocl_image2d_ro, ocl_sampler, ocl_event and memory_order.
  std::string element;
  std::uint32_t width = 1;
  bool is_pointer = false;

  // These describe what a pointer points to.
  std::uint32_t address_space = 0;
  bool is_const = false;
  bool is_volatile = false;
  bool is_atomic = false;

  bool operator==(const ParameterType&) const = default;
};

struct BuiltinName {
  std::string name;
  llvm::SmallVector<ParameterType, 4> parameters;
};

std::string mangle(const BuiltinName& builtin);

/// Nothing if `symbol` is not mangled, or has a form that no builtin has.
std::optional<BuiltinName> demangle(llvm::StringRef symbol);

}  // namespace weft
