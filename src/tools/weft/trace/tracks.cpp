#include "tools/weft/trace/tracks.hpp"

#include <algorithm>
#include <tuple>

namespace weft {
namespace {

/// Past any thread id that Linux gives.
constexpr std::uint64_t first_queue_track = 10'000'000;

}  // namespace

Tracks::Tracks(std::span<const Entry> entries) {
  std::vector<const Entry*> commands;
  for (const Entry& entry : entries) {
    if (entry.is_command()) {
      commands.push_back(&entry);
    }
  }
  std::ranges::sort(commands, {}, [](const Entry* command) {
    return std::tuple(command->process, command->queue, command->begin, command->end);
  });

  std::uint64_t next_id = first_queue_track;
  for (const Entry* command : commands) {
    std::vector<Track>& tracks = by_queue_[{command->process, command->queue}];
    auto idle = std::ranges::find_if(
        tracks, [&](const Track& track) { return track.busy_until <= command->begin; });
    if (idle == tracks.end()) {
      idle = tracks.insert(idle, {.id = ++next_id});
    }
    idle->busy_until = command->end;
    by_command_[command] = idle->id;
  }
}

std::uint64_t Tracks::of(const Entry& entry) const {
  return entry.is_command() ? by_command_.at(&entry) : entry.thread;
}

std::vector<std::uint64_t> Tracks::of_queue(const Entry& queue) const {
  std::vector<std::uint64_t> ids;
  if (const auto found = by_queue_.find({queue.process, queue.queue}); found != by_queue_.end()) {
    for (const Track& track : found->second) {
      ids.push_back(track.id);
    }
  }
  return ids;
}

}  // namespace weft
