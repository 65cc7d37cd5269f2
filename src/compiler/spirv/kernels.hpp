// Entry points as kernels, with the metadata that Clang would give them.
#pragma once

#include "compiler/spirv/reader.hpp"

namespace weft::spirv {

/// Each kernel is a new function that calls the entry point's, as one function may have several
/// names, and may take a struct in a way that kernels do not.
void define_kernels(Reader& reader);

}  // namespace weft::spirv
