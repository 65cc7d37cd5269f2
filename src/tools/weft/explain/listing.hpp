// Sets the compiler's remarks beside the source that they are about.
#pragma once

#include <string>

#include "contract/explanation.hpp"

namespace weft {

std::string annotated_listing(const Explanation& explanation);

}  // namespace weft
