// Splits and merges the runs of a buffer.
#include "runtime/validity.hpp"

#include <algorithm>

namespace weft {
namespace {

ByteRange intersect(const ByteRange& one, const ByteRange& other) {
  return {std::max(one.begin, other.begin), std::min(one.end, other.end)};
}

void append(std::vector<Validity::Run>& runs, const ByteRange& bytes, SpaceSet spaces) {
  if (bytes.begin >= bytes.end) {
    return;
  }
  if (!runs.empty() && runs.back().spaces == spaces) {
    runs.back().bytes.end = bytes.end;
  } else {
    runs.push_back({bytes, spaces});
  }
}

}  // namespace

std::vector<Validity::Run> Validity::missing(const ByteRange& range, SpaceSet space) const {
  std::vector<Run> parts;
  for (const Run& run : runs_) {
    if ((run.spaces & space) == 0 && run.bytes.overlaps(range)) {
      parts.push_back({intersect(run.bytes, range), run.spaces});
    }
  }
  return parts;
}

void Validity::update(const ByteRange& range, SpaceSet kept, SpaceSet added) {
  const auto changed = [&](const Run& run) { return (run.spaces & kept) | added; };
  const auto changes = [&](const Run& run) {
    return run.bytes.overlaps(range) && changed(run) != run.spaces;
  };
  if (std::ranges::none_of(runs_, changes)) {
    return;
  }

  std::vector<Run> runs;
  for (const Run& run : runs_) {
    append(runs, intersect(run.bytes, {0, range.begin}), run.spaces);
    append(runs, intersect(run.bytes, range), changed(run));
    append(runs, intersect(run.bytes, {range.end, run.bytes.end}), run.spaces);
  }
  runs_ = std::move(runs);
}

}  // namespace weft
