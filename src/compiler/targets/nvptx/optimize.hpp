// LLVM's part of the work: the machine, the optimiser and the back end.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Support/Error.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <string>

#include "compiler/ir/pass_runner.hpp"
#include "contract/variant.hpp"

namespace weft::nvptx {

llvm::Expected<std::unique_ptr<llvm::TargetMachine>> create_machine(const Target& target);

/// Cleans up, and unrolls the loops that keep private arrays out of registers.
void simplify(llvm::Function& kernel, PassRunner& passes);

/// What is worth doing to a thread's code before NVIDIA's assembler, which optimises again.
void optimize(llvm::Function& kernel, const LaunchFacts& facts, PassRunner& passes);

llvm::Expected<std::string> emit_ptx(llvm::Module& module, llvm::TargetMachine& machine);

}  // namespace weft::nvptx
