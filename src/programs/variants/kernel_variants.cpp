// Chooses code for each launch, and decides when tuning is worth its cost.
#include "programs/variants/kernel_variants.hpp"

#include <algorithm>
#include <utility>

#include "programs/variants/background.hpp"
#include "programs/variants/facts.hpp"
#include "support/log.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

/// Launches that have taken this long are likely to go on, and to repay a compile.
constexpr std::chrono::nanoseconds least_hot = 3ms;
/// For one kind of launch among many, since a general variant serves it fairly well.
constexpr std::chrono::nanoseconds hot_among_many = 50ms;

/// A single launch that has taken this long is likely to outlast a compile.
constexpr Patience hot_while_running{.at_first = 50ms};

constexpr std::size_t most_exact = 8;
constexpr std::size_t most_general = 4;

/// Timing a launch costs microseconds on a GPU, so of many short launches few are timed.
constexpr std::uint64_t sampling_period = 31;
constexpr auto long_launch = 200us;

/// A GPU takes about 3.5 microseconds over a launch that does nothing, so no plan could save much
/// of one that is shorter than this. Most of OpenMM's are.
constexpr auto least_tuned_gpu_launch = 5us;

/// Set once a launch has loaded code on a GPU. Until then, the driver is not safe from a process
/// that exits while another thread is in it.
std::atomic<bool> is_driver_ready = false;

}  // namespace

template <class T>
T* KernelVariants::find(std::list<T>& candidates, const LaunchDescription& launch) const {
  const auto found = std::ranges::find_if(candidates, [&](const T& candidate) {
    return hold(candidate.facts(), supply_.signature(), launch);
  });
  return found != candidates.end() ? &*found : nullptr;
}

std::vector<Verdict>::iterator KernelVariants::find_verdict(const LaunchDescription& launch) {
  return std::ranges::find_if(verdicts_, [&](const Verdict& verdict) {
    return hold(verdict.facts, supply_.signature(), launch);
  });
}

/// A tuned variant takes several times as long to compile as a quick one. If that time comes out of
/// the program's own, a kernel must first earn it.
std::chrono::nanoseconds KernelVariants::hot_after(const LoadedVariant& running) const {
  return shares_cores_with_compiler() ? std::max(least_hot, 2 * running.compile_time) : least_hot;
}

bool KernelVariants::is_loaded(const LaunchDescription& launch) {
  const std::lock_guard lock(mutex_);
  return find(exact_, launch) != nullptr ||
         (find_verdict(launch) == verdicts_.end() &&
          (find(general_, launch) != nullptr || find(families_, launch) != nullptr));
}

void KernelVariants::anticipate() {
  const std::optional<Variant> guess =
      is_anticipated_.exchange(true) ? std::nullopt : first_.guess();
  if (!guess) {
    return;
  }
  background::submit([weak = weak_from_this(), guess] {
    // Other runtimes compile every kernel while the program waits, so this needs no rationing.
    background::waive_charge();
    const std::shared_ptr<KernelVariants> self = weak.lock();
    if (self && !self->is_launched_ && self->supply_.compile_ahead(*guess) && !self->is_launched_ &&
        is_driver_ready) {
      self->supply_.get(*guess);  // Loading it fills the driver's cache.
    }
  });
}

void KernelVariants::load(const LaunchDescription& launch) {
  is_launched_ = true;
  const std::lock_guard loading(loading_);
  while (!is_loaded(launch)) {
    load_for(launch);
  }
  if (is_on_gpu()) {
    is_driver_ready = true;
  }
}

Choice KernelVariants::choose(const LaunchDescription& launch) {
  const std::lock_guard lock(mutex_);
  if (Tournament* exact = find(exact_, launch)) {
    return play(*exact, launch);
  }
  if (find_verdict(launch) != verdicts_.end()) {
    return {};
  }
  if (Tournament* general = find(general_, launch)) {
    const Choice choice = play(*general, launch);
    const bool is_settled = general->stage() == Tournament::Stage::settled;
    return is_settled ? watch(general->champion(), nullptr, launch) : choice;
  }
  if (Family* family = find(families_, launch)) {
    return first_.allow_tuning() ? watch(family->first, family, launch)
                                 : Choice{family->first.code.get()};
  }
  return {};
}

Choice KernelVariants::play(Tournament& tournament, const LaunchDescription& launch) {
  if (tournament.stage() == Tournament::Stage::duel) {
    const bool is_disturbed = shares_cores_with_compiler() && background::is_busy();
    if (Tournament::Contender* next = is_disturbed ? nullptr : tournament.next_to_time(launch)) {
      return {.code = next->loaded.code.get(),
              .patience = tournament.patience_with(*next, launch),
              .kernel = this,
              .timings = {&next->timings},
              .work_items = work_items_of(launch)};
    }
  }
  advance(tournament);
  const LoadedVariant& champion = tournament.champion();
  if (Timings* timings = tournament.count_while_resting()) {
    return {.code = champion.code.get(),
            .kernel = this,
            .timings = {timings},
            .work_items = work_items_of(launch)};
  }
  const bool awaits_tuning =
      champion.variant.tier != Tier::tuned && tournament.stage() != Tournament::Stage::settled;
  return {champion.code.get(), awaits_tuning ? std::optional(hot_while_running) : std::nullopt};
}

void KernelVariants::advance(Tournament& tournament) {
  if (tournament.stage() == Tournament::Stage::decided) {
    announce(tournament);
  }
  if (is_on_gpu()) {
    tournament.settle_if_briefer_than(least_tuned_gpu_launch);
  }
  if (tournament.is_due_a_plan() && background::has_budget()) {
    compile_next_plan(tournament);
  }
}

Tournament& KernelVariants::begin_exact(const LaunchDescription& launch,
                                        Tournament::Contender incumbent) {
  return exact_.emplace_back(all_facts(supply_.signature(), launch), true, std::move(incumbent));
}

Choice KernelVariants::watch(const LoadedVariant& running, Family* family,
                             const LaunchDescription& launch) {
  const KernelSignature& kernel = supply_.signature();
  const std::chrono::nanoseconds hot = hot_after(running);
  Timings& alike = recent_.timings_of(fingerprint_of(kernel, launch));
  if (family != nullptr) {
    weaken(family->common, kernel, launch);
    if (recent_.are_many() && family->timings.reach(hot) && general_.size() < most_general) {
      family->timings = {};
      return play(general_.emplace_back(family->common, false, Tournament::Contender{running}),
                  launch);
    }
    ++family->timings.launches;
  }
  if (alike.reach(recent_.are_many() ? std::max(hot, hot_among_many) : hot) &&
      exact_.size() < most_exact) {
    return play(begin_exact(launch, {running, std::exchange(alike, {})}), launch);
  }
  // Under a general variant, only a kind of launch that recurs can become hot.
  if (alike.launches++ == 0 && family == nullptr) {
    return {running.code.get()};
  }

  const std::uint64_t count = watched_launches_++;
  if (count >= sampling_period && count % sampling_period != 0 && latest_time_ < long_launch) {
    return {running.code.get()};
  }
  return {.code = running.code.get(),
          .patience = family != nullptr ? std::optional(hot_while_running) : std::nullopt,
          .kernel = this,
          .timings = {&alike, family != nullptr ? &family->timings : nullptr},
          .work_items = work_items_of(launch)};
}

const LoadedCode* KernelVariants::relieve(const LaunchDescription& launch) {
  const std::lock_guard lock(mutex_);
  Tournament* tournament = find(exact_, launch);
  if (tournament == nullptr) {
    tournament = find(general_, launch);
  }
  if (tournament == nullptr) {
    // A kernel of many fingerprints is about to get a general tournament.
    const Family* family = find(families_, launch);
    if (family == nullptr || recent_.are_many() || exact_.size() >= most_exact) {
      return nullptr;
    }
    tournament = &begin_exact(launch, {family->first});
  }
  advance(*tournament);
  return tournament->champion().code.get();
}

void KernelVariants::report(const Choice& choice, std::chrono::nanoseconds time) {
  const std::lock_guard lock(mutex_);
  latest_time_ = time;
  for (Timings* timings : choice.timings) {
    if (timings != nullptr) {
      timings->add(time, choice.work_items);
    }
  }
}

void KernelVariants::compile_next_plan(Tournament& tournament) {
  background::submit([weak = weak_from_this(), &tournament, variant = tournament.request_plan()] {
    const std::shared_ptr<KernelVariants> self = weak.lock();
    if (!self) {
      return;
    }
    LoadedVariant plan;
    try {
      plan = self->supply_.get(variant);
    } catch (const std::exception& error) {
      log(LogLevel::error, "%s", error.what());
    }
    const bool takes_over = plan.code && variant.plan == 0;
    std::unique_lock lock(self->mutex_);
    tournament.enter(std::move(plan));
    const Verdict verdict = tournament.verdict();
    lock.unlock();
    // The process may well end before the duel does.
    if (takes_over) {
      self->supply_.remember(verdict);
    }
  });
}

void KernelVariants::announce(Tournament& tournament) {
  tournament.next_round();
  background::submit([supply = supply_, verdict = tournament.verdict()] {
    supply.remember(verdict);
    if (verdict.plans_tried >= verdict.plan_count) {
      log(LogLevel::info, "kernel %s runs fastest as %s", supply.signature().name.c_str(),
          name_of(verdict.winner).c_str());
    }
  });
}

std::optional<Verdict> KernelVariants::take_verdict(const LaunchDescription& launch) {
  if (!has_recalled_ && first_.allow_tuning()) {
    has_recalled_ = true;
    std::vector<Verdict> recalled = supply_.recall();
    const std::lock_guard lock(mutex_);
    verdicts_ = std::move(recalled);
  }
  const std::lock_guard lock(mutex_);
  const auto found = find_verdict(launch);
  if (found == verdicts_.end()) {
    return std::nullopt;
  }
  Verdict verdict = std::move(*found);
  verdicts_.erase(found);
  return verdict;
}

void KernelVariants::load_for(const LaunchDescription& launch) {
  if (const std::optional<Verdict> verdict = take_verdict(launch)) {
    if (LoadedVariant winner = supply_.get_cached(verdict->winner); winner.code) {
      const std::lock_guard lock(mutex_);
      (verdict->is_exact ? exact_ : general_).emplace_back(*verdict, std::move(winner));
    }
    return;
  }
  Family family{first_.make_for(launch), all_facts(supply_.signature(), launch)};
  const std::lock_guard lock(mutex_);
  families_.push_back(std::move(family));
}

}  // namespace weft
