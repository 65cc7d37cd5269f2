#include "runtime/fusion/fuser.hpp"

#include <algorithm>
#include <functional>

#include "contract/wire.hpp"
#include "programs/usage_journal.hpp"
#include "runtime/fusion/fused_kernel.hpp"
#include "runtime/fusion/mode.hpp"
#include "runtime/fusion/tiled_work.hpp"
#include "runtime/queue.hpp"
#include "support/log.hpp"

namespace weft::fusion {
namespace {

/// When there are more, all are forgotten. Their code is still in the disk's cache.
constexpr std::size_t most_plans = 128;
constexpr std::size_t most_kernels = 256;

/// After so many plans in vain for the same kernels, only one new window in a period is planned.
constexpr std::uint64_t barren_before_rest = 3;
constexpr std::uint64_t planning_period = 61;

/// Returns whether all the kernels have been studied.
bool study(std::span<const Member> members, std::uint64_t stake) {
  bool are_known = true;
  for (const Member& member : members) {
    Prospect& prospect = member.launch->prospect();
    if (prospect.knowledge() == nullptr) {
      prospect.study(member.launch->instance(), stake);
      are_known &= prospect.knowledge() != nullptr;
    }
  }
  return are_known;
}

void explain(const Plan& plan, const Window& window) {
  const auto name = [&](std::size_t launch) {
    return KernelName{window.launch(launch).name(), window.launch(launch).program_identity()};
  };
  for (std::size_t second = 1; second < window.size(); ++second) {
    const bool are_tiled = std::ranges::any_of(plan.batches, [&](const Batch& batch) {
      return batch.run.begin < second && second < batch.run.end;
    });
    const std::string& cut = plan.cuts[second - 1];
    record_joint({name(second - 1), name(second), cut, are_tiled && !cut.empty()});
  }
}

bool has_failed(const Batch& batch) {
  return std::ranges::any_of(batch.groups,
                             [](const Group& group) { return group.kernel->has_failed(); });
}

}  // namespace

std::vector<Merge> Fuser::merge(std::span<const Member> members, std::uint64_t pace) {
  const auto rests = [](const Member& member) {
    return member.launch->stance() == Launch::Stance::rests;
  };
  if (std::ranges::all_of(members, rests)) {
    return {};
  }
  Ledger ledger(members, pace * members.size(), queue_.is_host());
  std::vector<Merge> merges;
  if (members.size() > 1) {
    merges = fuse(members, ledger);
  }
  if (!queue_.is_host()) {
    merges = replays_.add_to(std::move(merges), members);
    for (const Merge& merge : merges) {
      ledger.note_replayed(merge.run);
    }
  }
  ledger.tell_kernels();
  return merges;
}

/// Launches count as fused while their kernels are being studied or compiled.
std::vector<Merge> Fuser::fuse(std::span<const Member> members, Ledger& ledger) {
  Ledger hope = ledger;
  for (std::size_t index = 0; index < members.size(); ++index) {
    hope.note_fused({index, index + 1}, members[index].launch->stake());
  }
  if (!study(members, hope.profit())) {
    ledger = hope;
    return {};
  }
  find_period(members);
  window_.look_at(members);
  const Plan* const plan = plan_for_window(hash_kernels(members), ledger);
  if (plan == nullptr) {
    return {};
  }
  std::vector<Merge> merges;
  for (const Batch& batch : plan->batches) {
    if (std::unique_ptr<Work> work = work_for(batch)) {
      merges.push_back({batch.run, std::move(work)});
    }
    if (!has_failed(batch)) {
      ledger.note_fused(batch.run, batch.stake);
    }
  }
  return merges;
}

/// Windows that cut a loop anywhere would each need kernels of their own.
void Fuser::find_period(std::span<const Member> members) {
  if (members.size() < best_length_) {
    return;
  }
  const auto kernel = [](const Member& member) { return member.launch->kernel_identity(); };
  for (std::size_t period = 1; period <= members.size() / 2; ++period) {
    if (std::ranges::equal(members.subspan(period), members.first(members.size() - period), {},
                           kernel, kernel)) {
      best_length_ = longest_window / period * period;
      return;
    }
  }
}

/// The steps of a solver are all new windows, and planning them would cost what a graph saves.
/// One that comes twice in a row is no such step.
bool Fuser::is_worth_planning(std::uint64_t kernels) {
  if (barren_windows_.size() > most_plans) {
    barren_windows_.clear();
  }
  BarrenWindows& barren = barren_windows_[kernels];
  const bool recurs = barren.last_key == window_.key();
  barren.last_key = window_.key();
  const std::uint64_t count = barren.count++;
  return recurs || count < barren_before_rest || count % planning_period == 0 || mode() != Mode::on;
}

const Plan* Fuser::plan_for_window(std::uint64_t kernels, Ledger& ledger) {
  auto found = plans_.find(window_.key());
  if (found == plans_.end()) {
    if (!is_worth_planning(kernels)) {
      return nullptr;
    }
    const std::uint64_t start = nanoseconds_now();
    if (plans_.size() == most_plans) {
      plans_.clear();
    }
    Plan plan = make_plan(window_, queue_.device().traits());
    for (Batch& batch : plan.batches) {
      for (Group& group : batch.groups) {
        group.kernel = kernel_for(group);
      }
    }
    if (!plan.batches.empty()) {
      barren_windows_.erase(kernels);
    }
    found = plans_.emplace(window_.key(), std::move(plan)).first;
    ledger.note_cost(nanoseconds_now() - start);
  }
  if (mode() == Mode::explained) {
    explain(found->second, window_);
  }
  return &found->second;
}

std::shared_ptr<FusedKernel> Fuser::kernel_for(const Group& group) {
  if (kernels_.size() >= most_kernels) {
    kernels_.clear();
  }
  std::string key = wire::encode(group.recipe);
  for (const std::size_t model : group.models) {
    key += wire::encode(window_.launch(model).kernel_identity());
  }
  std::shared_ptr<FusedKernel>& kernel = kernels_[key];
  if (!kernel) {
    kernel = std::make_shared<FusedKernel>(group, window_);
  }
  return kernel;
}

std::unique_ptr<Work> Fuser::work_for(const Batch& batch) {
  if (mode() == Mode::explained) {
    return nullptr;
  }
  std::vector<std::unique_ptr<Launch>> launches;
  for (const Group& group : batch.groups) {
    launches.push_back(group.kernel->launch(group, window_));
  }
  if (std::ranges::any_of(launches, std::logical_not())) {
    return nullptr;
  }
  for (const Group& group : batch.groups) {
    for (const std::uint32_t view : group.discarded) {
      window_.views()[view].reach->use.memory->discard();
    }
  }
  if (logs(LogLevel::debug)) {
    const bool is_recomputed = batch.groups.front().recipe.recomputed_steps != 0;
    log(LogLevel::debug, "%zu launches run as %zu%s", batch.run.size(), launches.size(),
        batch.wavefront ? ", tile by tile" : (is_recomputed ? ", recomputing" : ""));
  }
  if (batch.wavefront) {
    return tiled_work(std::move(launches), *batch.wavefront);
  }
  launches.front()->choose_code();
  return std::move(launches.front());
}

}  // namespace weft::fusion
