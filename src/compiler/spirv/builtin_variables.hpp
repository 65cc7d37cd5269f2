// SPIR-V's built-in variables as calls of OpenCL C's work-item functions.
#pragma once

#include "compiler/spirv/reader.hpp"

namespace weft::spirv {

/// Gives each function a private copy of the variables that it uses. That suits any use of their
/// addresses, and the first optimisation leaves only the calls whose results are needed.
void replace_builtin_variables(Reader& reader);

}  // namespace weft::spirv
