// The subcommands of weft-toy that draw. Each gives a command its options and its action.
#pragma once

#include "common/command_line.hpp"

namespace weft::toy {

void define_render(Command& command);
void define_animate(Command& command);
void define_check(Command& command);

}  // namespace weft::toy
