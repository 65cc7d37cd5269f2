// Keeps a kernel's variables visible to a debugger, wherever the CPU target puts them.
//
// A private variable may move to a work-item's slot in scratch memory, and the kernel is cut apart
// at its barriers. Debug records follow neither. So each variable's address gets a real use, which
// does, and which in the end stores the address where the debugger can find it.
#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// Requires: everything inlined, and no variable promoted.
/// Ensures:  at the start and after each barrier, an anchor uses the address of each variable,
///           __local and program-scope ones included.
void anchor_variables(llvm::Function& kernel);

/// Ensures: no anchor is left, and each variable is described through a slot on the stack. The
///          kernel's arguments can be read from the end of the prologue on.
void declare_anchored_variables(llvm::Function& entry);

}  // namespace weft
