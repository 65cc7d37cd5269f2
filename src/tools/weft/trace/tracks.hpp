// Deals a timeline's entries to tracks.
//
// The Trace Event format has only threads, so a queue poses as one. Slices of a thread must not
// overlap in part, as a GPU's commands can seem to, whose clock only approximates the host's. Such
// a queue poses as several threads.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "tools/weft/trace/entries.hpp"

namespace weft {

class Tracks {
 public:
  explicit Tracks(std::span<const Entry> entries);

  /// The thread id to show one of the entries under.
  std::uint64_t of(const Entry& entry) const;
  /// Those of a queue's commands.
  std::vector<std::uint64_t> of_queue(const Entry& queue) const;

 private:
  struct Track {
    std::uint64_t id;
    std::uint64_t busy_until;
  };

  std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<Track>> by_queue_;
  std::unordered_map<const Entry*, std::uint64_t> by_command_;
};

}  // namespace weft
