// Messages on stderr, as many as WEFT_LOG asks for.
#pragma once

#include <cstdint>

namespace weft {

enum class LogLevel : std::uint8_t { off, error, info, debug };

bool logs(LogLevel level);

/// Prints "weft: ", the message and a newline, in one piece, if `level` is asked for.
[[gnu::format(printf, 2, 3)]] void log(LogLevel level, const char* format, ...);

}  // namespace weft
