// Spells LLVM's types as OpenCL C does.
#pragma once

#include <llvm/IR/Type.h>

#include <string>

namespace weft {

/// The name of a scalar or a vector, such as "uint4". Empty for any other type.
std::string type_name(const llvm::Type* type, bool is_signed);

}  // namespace weft
