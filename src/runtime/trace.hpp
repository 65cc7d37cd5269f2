// Puts queues and commands on the timeline.
#pragma once

#include <cstdint>

#include "support/timeline.hpp"

namespace weft {

class Command;
class Queue;
class Work;

namespace trace {

using timeline::is_on;

void queue_made(const Queue& queue);

/// Returns the command's number.
std::uint64_t command_enqueued();
void dependency(std::uint64_t earlier, std::uint64_t later);
void command_ran(std::uint64_t number, const Command& command, const Work* work);

}  // namespace trace
}  // namespace weft
