// Documents that are written from a program's command line, so that they cannot fall behind it.
#pragma once

#include <string>

#include "common/command_line.hpp"

namespace weft {

std::string man_page(const Command& program);
std::string bash_completion(const Command& program);

}  // namespace weft
