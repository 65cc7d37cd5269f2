// Unrolls the loops whose counters hide something from the vectoriser.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/ir/pass_runner.hpp"

namespace weft::cpu {

/// Fully unrolls loops with a constant trip count: short ones, those that ask for it, those that
/// index a private array (which can then live in registers), and those that double or halve a span
/// round a barrier (whose accesses then have constant patterns). Returns whether it unrolled any.
bool unroll_constant_loops(llvm::Function& kernel, bool thorough, PassRunner& passes);

}  // namespace weft::cpu
