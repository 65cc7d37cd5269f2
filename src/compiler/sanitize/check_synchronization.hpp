// Tells the checker of a kernel's barriers, fences and collectives.
#pragma once

#include "compiler/sanitize/hooks.hpp"

namespace weft {

/// Ensures: an event comes before each barrier, fence and async copy.
///          An atomic operation that orders memory has a fence event on the side that it orders.
void check_synchronization(llvm::Function& kernel, Hooks& hooks);

}  // namespace weft
