// Which memory spaces hold the current contents of each byte of a buffer.
#pragma once

#include <cstdint>
#include <vector>

namespace weft {

struct ByteRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - begin; }
  bool overlaps(const ByteRange& other) const { return begin < other.end && other.begin < end; }
};

/// One bit for each space.
using SpaceSet = std::uint64_t;

/// Kept by range, since two devices may write different sub-buffers of one buffer at once.
class Validity {
 public:
  struct Run {
    ByteRange bytes;
    SpaceSet spaces = 0;
  };

  Validity() = default;
  Validity(std::uint64_t size, SpaceSet spaces) : runs_{{{0, size}, spaces}} {}

  /// The parts of `range` that `space` lacks, each with the spaces that have it.
  std::vector<Run> missing(const ByteRange& range, SpaceSet space) const;

  /// `space` has been given a copy of `range`.
  void add(const ByteRange& range, SpaceSet space) { update(range, ~SpaceSet{0}, space); }

  /// `space` changes `range`, so all other copies are stale.
  void restrict_to(const ByteRange& range, SpaceSet space) { update(range, 0, space); }

 private:
  void update(const ByteRange& range, SpaceSet kept, SpaceSet added);

  std::vector<Run> runs_;  ///< In order, without gaps, and no two neighbours alike.
};

}  // namespace weft
