// Reads SPIR-V into the dialect that Clang emits for spir64.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Error.h>

#include <memory>

#include "contract/module.hpp"

namespace weft::spirv {

/// Any bytes are safe to pass. The result is valid IR, in which SPIR-V's own instructions for
/// images, groups and mathematics have become calls of OpenCL C's builtins.
llvm::Expected<std::unique_ptr<llvm::Module>> read(llvm::StringRef il,
                                                   llvm::ArrayRef<SpecializationConstant> constants,
                                                   llvm::LLVMContext& context);

}  // namespace weft::spirv
