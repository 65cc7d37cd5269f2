// What fusion makes of the launches that a program enqueued one after another.
#pragma once

#include <string>
#include <string_view>

#include "tools/weft/kernel_names.hpp"

namespace weft {

/// The commonest pairs of launches, or all if `is_full`. Empty if no launch followed another.
std::string describe_chains(std::string_view journal, const KernelTitles& titles, bool is_full);

}  // namespace weft
