#include "runtime/fusion/replay.hpp"

#include <algorithm>

#include "runtime/fusion/mode.hpp"
#include "runtime/sequence.hpp"
#include "runtime/trace.hpp"

namespace weft::fusion {
namespace {

/// A larger launch keeps the card busy for longer than several others take to enqueue.
constexpr std::uint64_t most_work_items = 1 << 23;

/// A Merge for every launch. Those that stay as they are have no work.
std::vector<Merge> with_gaps_filled(std::vector<Merge> merges, std::size_t count) {
  std::vector<Merge> pieces;
  auto merge = merges.begin();
  for (std::size_t launch = 0; launch < count; launch = pieces.back().run.end) {
    const bool is_merged = merge != merges.end() && merge->run.begin == launch;
    pieces.push_back(is_merged ? std::move(*merge++) : Merge{{launch, launch + 1}});
  }
  return pieces;
}

/// How many of the first pieces can go together. Their commands all end with the last.
std::size_t replay_length(std::span<const Merge> pieces, std::span<const Member> members) {
  std::size_t length = 0;
  for (const Merge& piece : pieces) {
    const std::span own = members.subspan(piece.run.begin, piece.run.size());
    if (volume(own.front().launch->range().global_size) > most_work_items ||
        own.front().is_profiled) {
      break;
    }
    ++length;
    if (std::ranges::any_of(own, &Member::has_event)) {
      break;
    }
  }
  return length;
}

std::unique_ptr<Work> replay_of(std::span<Merge> pieces, std::span<const Member> members) {
  std::vector<std::shared_ptr<Work>> steps;
  steps.reserve(pieces.size());
  for (Merge& piece : pieces) {
    // A launch that stays as it is still belongs to its command.
    steps.push_back(piece.work ? std::shared_ptr<Work>(std::move(piece.work))
                               : std::shared_ptr<Work>(std::shared_ptr<Work>(),
                                                       members[piece.run.begin].launch));
  }
  return replay_work(std::move(steps));
}

}  // namespace

bool Replays::recurs(std::span<const Member> run) {
  const std::uint64_t hash = hash_kernels(run);
  if (std::ranges::find(recent_, hash) != recent_.end()) {
    return true;
  }
  recent_[arrivals_++ % recent_.size()] = hash;
  return false;
}

std::vector<Merge> Replays::add_to(std::vector<Merge> merges, std::span<const Member> members) {
  // The tools time each kernel by itself.
  if (members.size() < shortest_replay || trace::is_on() || mode() == Mode::explained) {
    return merges;
  }
  std::vector<Merge> pieces = with_gaps_filled(std::exchange(merges, {}), members.size());
  for (std::span<Merge> rest = pieces; !rest.empty();) {
    const std::span run = rest.first(std::max<std::size_t>(replay_length(rest, members), 1));
    rest = rest.subspan(run.size());
    const Run launches{run.front().run.begin, run.back().run.end};
    if (run.size() >= shortest_replay && recurs(members.subspan(launches.begin, launches.size()))) {
      merges.push_back({launches, replay_of(run, members)});
      continue;
    }
    for (Merge& piece : run) {
      if (piece.work) {
        merges.push_back(std::move(piece));
      }
    }
  }
  return merges;
}

}  // namespace weft::fusion
