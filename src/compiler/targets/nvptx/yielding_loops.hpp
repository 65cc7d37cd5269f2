// Keeps the lanes that have left a loop from spoiling the registers of those that are still in it.
#pragma once

#include <llvm/IR/Function.h>

namespace weft::nvptx {

/// A loop whose end depends on an atomic or volatile read yields, and the lanes that wait after it
/// then run on. But driver 580 takes the warp for whole, and reuses its uniform registers: a
/// compare-exchange that is retried may find another buffer's address in one. In code that only
/// some lanes may reach, it keeps nothing in those registers for long.
///
/// Ensures: before each such loop, and at the start of a kernel that has one, is a branch that no
///          lane takes, and that the assembler cannot tell to be the same for all.
void keep_yielding_lanes_apart(llvm::Function& kernel);

}  // namespace weft::nvptx
