// The part of a module that comes before its functions: types, constants and variables.
#pragma once

#include "compiler/spirv/reader.hpp"
#include "contract/module.hpp"

namespace weft::spirv {

/// Specialisation constants take their values here, and are ordinary constants from then on.
void read_declarations(Reader& reader, llvm::ArrayRef<Instruction> preamble,
                       llvm::ArrayRef<SpecializationConstant> constants);

}  // namespace weft::spirv
