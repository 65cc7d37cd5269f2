// Calls OpenCL C's builtins by their mangled names.
#pragma once

#include "compiler/ir/mangling.hpp"
#include "compiler/spirv/reader.hpp"

namespace weft::spirv {

/// SPIR-V's integers have no sign, while the name of an overload depends on it.
enum class Sign : bool { is_unsigned, is_signed };

/// Collects the arguments of a call, one method for each kind.
class BuiltinCall {
 public:
  BuiltinCall(Reader& reader, const llvm::Twine& name) : reader_(reader), name_{name.str(), {}} {}

  /// A scalar, vector, image, sampler or event. A Boolean is passed as an int.
  BuiltinCall& with(llvm::Value* value, Sign sign = Sign::is_signed);

  /// Integers of any width, passed as uint and size_t.
  BuiltinCall& with_uint(llvm::Value* value);
  BuiltinCall& with_size(llvm::Value* value);

  /// An enumeration such as memory_scope.
  BuiltinCall& with_enumerator(llvm::StringRef enumeration, unsigned value);

  BuiltinCall& with_pointer(llvm::Value* pointer, llvm::Type* pointee, bool is_const = false,
                            Sign sign = Sign::is_signed);

  /// A Boolean `result` is taken from a builtin that returns an int, or a vector of them.
  llvm::Value* returning(llvm::Type* result);

 private:
  Reader& reader_;
  BuiltinName name_;
  llvm::SmallVector<llvm::Value*> arguments_;
};

}  // namespace weft::spirv
