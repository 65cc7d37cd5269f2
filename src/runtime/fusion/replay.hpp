// Hands a GPU runs of small launches together, so that it can replay those that recur as a graph.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "runtime/fusion/dataflow.hpp"

namespace weft::fusion {

/// `work` does all that the launches of `run` would. They must outlive it.
struct Merge {
  Run run;
  std::unique_ptr<Work> work;
};

class Replays {
 public:
  /// Merges the launches and the merges of a window further, where no event can tell and a run of
  /// the same kernels has come lately.
  std::vector<Merge> add_to(std::vector<Merge> merges, std::span<const Member> members);

 private:
  bool recurs(std::span<const Member> run);

  std::array<std::uint64_t, 32> recent_{};  ///< Hashes of runs. A collision only wastes a hold.
  std::size_t arrivals_ = 0;
};

}  // namespace weft::fusion
