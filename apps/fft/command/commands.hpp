// The subcommands of weft-fft. Each gives a command its options and its action.
#pragma once

#include "common/command_line.hpp"

namespace weft::fft {

void define_transform(Command& command);
void define_verify(Command& command);
void define_source(Command& command);
void define_bench(Command& command);

}  // namespace weft::fft
