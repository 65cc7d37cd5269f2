// The rules of a duel.
#include "programs/variants/tournament.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "programs/variants/facts.hpp"
#include "programs/variants/trials.hpp"
#include "support/clock.hpp"
#include "support/log.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

struct Rules {
  /// A contender is timed until it has this many samples and this much time,
  std::uint64_t samples;
  std::chrono::nanoseconds time;
  /// or either of these.
  std::uint64_t most_samples;
  std::chrono::nanoseconds most_time;
  /// What a challenger must save.
  Cost margin;
  /// After so many samples each, a challenger that takes twice as long has lost.
  std::uint64_t rout_samples;
};

/// Like launches differ only by noise, which only ever adds, so the least time is the truest.
constexpr Rules exact_rules{5, 3ms, 100, 30ms, 7, 2};

/// Unlike launches are compared by their mean time for each work-item, which says less.
constexpr Rules general_rules{24, 6ms, 200, 500ms, 39, 6};

/// A device may have many launches queued before it reports the first.
constexpr std::uint64_t most_reports_due = 64;

/// In a process that ends sooner, another plan would cost more than it could save,
constexpr std::chrono::nanoseconds before_resuming = 1s;
/// unless the kernel's own launches have taken this long.
constexpr std::chrono::nanoseconds work_before_resuming = 100ms;

const Rules& rules_for(bool is_exact) { return is_exact ? exact_rules : general_rules; }

std::string describe(const Tournament::Contender& contender) {
  const Timings& timings = contender.timings;
  return name_of(contender.loaded.variant) + " (least " + std::to_string(timings.least.count()) +
         " ns, mean " + std::to_string(timings.mean().count()) + " ns)";
}

}  // namespace

Tournament::Tournament(LaunchFacts facts, bool is_exact, Contender incumbent)
    : facts_(std::move(facts)),
      is_exact_(is_exact),
      champion_(&contenders_.emplace_back(std::move(incumbent))) {}

Tournament::Tournament(const Verdict& verdict, LoadedVariant winner)
    : Tournament(verdict.facts, verdict.is_exact, {std::move(winner)}) {
  next_plan_ = verdict.plans_tried;
  plan_count_ = verdict.plan_count;
  resumes_at_ = nanoseconds_now() + before_resuming.count();
  next_round();
}

bool Tournament::is_due_a_plan() const { return stage_ == Stage::wants_plan && !is_resting(); }

bool Tournament::is_resting() const {
  const Timings& timings = champion_->timings;
  return nanoseconds_now() < resumes_at_ &&
         (timings.samples == 0 || timings.least * timings.launches < work_before_resuming);
}

Timings* Tournament::count_while_resting() {
  if (stage_ != Stage::wants_plan || !is_resting()) {
    return nullptr;
  }
  // The first launch may wait for cold memory, so the second has a say too.
  return champion_->timings.launches++ < 2 ? &champion_->timings : nullptr;
}

void Tournament::settle_if_briefer_than(std::chrono::nanoseconds time) {
  const Timings& timings = champion_->timings;
  if (stage_ == Stage::wants_plan && timings.samples != 0 &&
      (is_exact_ ? timings.least : timings.mean()) < time) {
    stage_ = Stage::settled;
  }
}

Variant Tournament::request_plan() {
  stage_ = Stage::compiling;
  if (std::exchange(resumes_at_, 0) != 0) {
    champion_->timings = {};  // The first launches of a process would be unfair in a duel.
  }
  return {Tier::tuned, next_plan_++, facts_};
}

void Tournament::enter(LoadedVariant plan) {
  if (!plan.code) {
    stage_ = Stage::decided;
    return;
  }
  // A champion whose launches are short is timed afresh, under the same load as its challenger.
  Timings& timings = champion_->timings;
  if (timings.total < rules_for(is_exact_).most_time || timings.samples > exact_rules.samples) {
    timings = {};
  }
  timings.launches = timings.samples;

  plan_count_ = plan.plan_count;
  const bool is_likeliest = plan.variant.plan == 0;
  challenger_ = &contenders_.emplace_back(Contender{std::move(plan)});
  if (is_likeliest) {
    std::swap(champion_, challenger_);
  }
  stage_ = Stage::duel;
}

Tournament::Contender* Tournament::next_to_time(const LaunchDescription& launch) {
  if ((has_enough(champion_->timings) && has_enough(challenger_->timings)) || is_rout()) {
    end_duel();
    return nullptr;
  }
  Contender* const next = is_challengers_turn() ? challenger_ : champion_;
  if (next == challenger_ &&
      !is_safe_trial(champion().gait, next->loaded.gait, launch, usual_time(launch))) {
    log(LogLevel::debug, "%s is not tried: a launch of so few groups could not be cut short",
        name_of(next->loaded.variant).c_str());
    stage_ = Stage::decided;
    return nullptr;
  }
  if (next->timings.launches >= next->timings.samples + most_reports_due) {
    return nullptr;
  }
  ++next->timings.launches;
  return next;
}

/// The champion goes first, since its time is the measure of a trial.
bool Tournament::is_challengers_turn() const {
  const Timings& first = champion_->timings;
  const Timings& second = challenger_->timings;
  if (has_enough(first) || has_enough(second)) {
    return has_enough(first);
  }
  // The Thue-Morse sequence takes fair turns, and keeps in step with no cycle of launches.
  return first.samples != 0 && std::popcount(first.launches + second.launches) % 2 == 1;
}

std::chrono::nanoseconds Tournament::usual_time(const LaunchDescription& launch) const {
  return champion_->timings.usual_for(work_items_of(launch));
}

std::optional<Patience> Tournament::patience_with(const Contender& contender,
                                                  const LaunchDescription& launch) const {
  if (&contender == champion_) {
    return std::nullopt;
  }
  return trial_patience(champion(), usual_time(launch));
}

bool Tournament::has_enough(const Timings& timings) const {
  const Rules& rules = rules_for(is_exact_);
  return (timings.samples >= rules.samples && timings.total >= rules.time) ||
         timings.samples >= rules.most_samples || timings.total >= rules.most_time;
}

bool Tournament::is_rout() const {
  const Timings& champions = champion_->timings;
  const Timings& challengers = challenger_->timings;
  return std::min(champions.samples, challengers.samples) >= rules_for(is_exact_).rout_samples &&
         cost(challengers) >= cost(champions) + doubling;
}

Cost Tournament::cost(const Timings& timings) const {
  return is_exact_ ? timings.least_cost() : timings.mean_cost_per_item();
}

void Tournament::end_duel() {
  if (logs(LogLevel::debug)) {
    log(LogLevel::debug, "%s against %s", describe(*challenger_).c_str(),
        describe(*champion_).c_str());
  }
  if (cost(challenger_->timings) + rules_for(is_exact_).margin <= cost(champion_->timings)) {
    champion_ = challenger_;
  }
  stage_ = Stage::decided;
}

}  // namespace weft
