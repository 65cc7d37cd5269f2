// A copy of a region for gangs that lie away from the edges of the range.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>

#include "compiler/analysis/gang.hpp"
#include "compiler/ir/pass_runner.hpp"
#include "compiler/regions/body.hpp"

namespace weft {

/// `if (x < n)`, `max(x - 1, 0)` and `y == 0` go the same way nearly everywhere. Assuming so
/// removes their masks, and turns clamped gathers into contiguous loads. Likewise `i / width` is
/// the same in all lanes, unless a row ends within the gang.
struct Interior {
  llvm::Function* code;   ///< The region, with the assumptions made.
  llvm::Function* guard;  ///< Has the same parameters, and returns whether they hold for an item.
};

/// Considers conditions on the ids that differ within a `gang`. Unless ids are global, a
/// condition must also depend on a group id: one on the local id alone is no matter of edges.
/// Returns nothing if there is none to assume.
std::optional<Interior> make_interior(llvm::Function& region, const Axes& axes, const Gang& gang,
                                      bool ids_are_global, PassRunner& passes);

}  // namespace weft
