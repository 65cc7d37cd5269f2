// Starts the runtime's own threads.
#pragma once

#include <functional>

namespace weft {

/// Runs `body` on a detached thread that takes none of the signals sent to the process. Returns
/// whether the thread started.
bool start_thread(const char* name, std::function<void()> body) noexcept;

}  // namespace weft
