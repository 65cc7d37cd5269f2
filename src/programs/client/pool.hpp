// The library's way to the compiler: a few processes, each with one request at a time.
#pragma once

#include "contract/messages.hpp"

namespace weft {

/// Starts a process if none is idle. If the process dies, a new one gets one more try. Every
/// failure to get an answer comes back as Reply::error.
Reply ask_compiler(Request request);

}  // namespace weft
