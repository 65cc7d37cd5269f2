// What the checkers of all threads of a launch share.
#pragma once

#include "contract/checks.hpp"
#include "contract/launch.hpp"
#include "runtime/check/history.hpp"
#include "runtime/check/objects.hpp"

namespace weft::check {

struct LaunchContext {
  const CheckTables& tables;
  const LaunchBlock& block;
  Objects objects;
  /// The kernel may rightly hold pointers to memory that is none of its arguments.
  bool has_indirect_access;
  History history;
};

}  // namespace weft::check
