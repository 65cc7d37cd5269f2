// Replaces chains of a queue's launches by work that does the same sooner. Read this first.
//
// The scheduler holds launches back for a moment, and shows the fuser those that are next, as a
// window. Each kernel's access pattern gives each launch a footprint. From those a plan cuts the
// window into groups, each of which can be one kernel, and finds groups that can run tile by tile.
// Plans are kept by the window's key, so a chain that recurs costs a look-up.
//
// No launch waits for the compiler on fusion's account. Until there is code, it runs as it is.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/fusion/ledger.hpp"
#include "runtime/fusion/plan.hpp"
#include "runtime/fusion/replay.hpp"

namespace weft::fusion {

/// Belongs to whoever is issuing its queue's commands.
class Fuser {
 public:
  explicit Fuser(Queue& queue) : queue_(queue) {}

  /// `members` are next in the queue, and wait for nothing but one another. They were held for
  /// `pace` nanoseconds each.
  std::vector<Merge> merge(std::span<const Member> members, std::uint64_t pace);

  /// The length at which windows would each hold whole rounds of the loop that was last seen.
  std::size_t best_length() const { return best_length_; }

 private:
  /// The unplanned windows of some kernels that have come since a plan last merged any of them.
  struct BarrenWindows {
    std::uint64_t count = 0;
    std::vector<std::uint64_t> last_key;
  };

  std::vector<Merge> fuse(std::span<const Member> members, Ledger& ledger);
  void find_period(std::span<const Member> members);
  const Plan* plan_for_window(std::uint64_t kernels, Ledger& ledger);
  bool is_worth_planning(std::uint64_t kernels);
  std::shared_ptr<FusedKernel> kernel_for(const Group& group);
  std::unique_ptr<Work> work_for(const Batch& batch);

  Queue& queue_;
  Window window_;
  Replays replays_;
  std::map<std::vector<std::uint64_t>, Plan> plans_;
  std::map<std::uint64_t, BarrenWindows> barren_windows_;        ///< By hash_kernels.
  std::map<std::string, std::shared_ptr<FusedKernel>> kernels_;  ///< By recipe and parts.
  std::size_t best_length_ = longest_window;
};

}  // namespace weft::fusion
