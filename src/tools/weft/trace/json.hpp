// Writes a timeline in the Trace Event format, which Perfetto and chrome://tracing open.
#pragma once

#include <span>

#include "common/files.hpp"
#include "tools/weft/trace/entries.hpp"

namespace weft {

/// Each thread and each queue is a track. Arrows lead to a command from the call that enqueued it,
/// and from the commands in its wait list.
void write_trace_events(std::span<const Entry> entries, OutputFile& file);

}  // namespace weft
