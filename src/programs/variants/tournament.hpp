// Finds the fastest variant for one kind of launch, by timing real launches.
//
// Plans are compiled one at a time, and each duels with the best so far before the next is asked
// for. So launches are timed while no compiler takes a core from them, a good plan is in use early,
// and a kernel that is no longer launched costs nothing more. The verdict is saved after each
// round, so a later process starts with the best so far, and goes on from there.
#pragma once

#include <cstdint>
#include <list>
#include <optional>

#include "programs/executable.hpp"
#include "programs/variants/code_supply.hpp"
#include "programs/variants/timings.hpp"

namespace weft {

/// Only decides: its owner compiles, times and locks.
class Tournament {
 public:
  struct Contender {
    LoadedVariant loaded;
    Timings timings;
  };

  /// For launches of which `facts` hold; exact facts fix the amount of work too. The incumbent runs
  /// them until a plan arrives.
  Tournament(LaunchFacts facts, bool is_exact, Contender incumbent);

  /// One that an earlier process began.
  Tournament(const Verdict& verdict, LoadedVariant winner);

  const LaunchFacts& facts() const { return facts_; }
  const LoadedVariant& champion() const { return champion_->loaded; }
  Verdict verdict() const {
    return {facts_, is_exact_, champion().variant, next_plan_, plan_count_};
  }
  bool has_plans_left() const { return next_plan_ < plan_count_; }

  enum class Stage : std::uint8_t { wants_plan, compiling, duel, decided, settled };
  Stage stage() const { return stage_; }

  /// Whether it is at wants_plan, and need not wait any longer.
  bool is_due_a_plan() const;
  /// Counts a launch, if a tournament of an earlier process is waiting to go on. Not null if that
  /// launch is to be timed.
  Timings* count_while_resting();
  /// From wants_plan to settled, if the champion's launches are known to take less than `time`.
  void settle_if_briefer_than(std::chrono::nanoseconds time);

  /// From wants_plan to compiling.
  Variant request_plan();
  /// From compiling to duel. A plan that failed to compile has no code.
  void enter(LoadedVariant plan);
  /// In a duel, who runs the next launch and is timed. Null once the duel is over, and while too
  /// many reports are due.
  Contender* next_to_time(const LaunchDescription& launch);
  /// How long a launch of `contender` may take before the champion should finish it.
  std::optional<Patience> patience_with(const Contender& contender,
                                        const LaunchDescription& launch) const;
  /// From decided to wants_plan or settled, once the verdict has been passed on.
  void next_round() { stage_ = has_plans_left() ? Stage::wants_plan : Stage::settled; }

 private:
  bool is_resting() const;
  bool has_enough(const Timings& timings) const;
  bool is_rout() const;
  bool is_challengers_turn() const;
  std::chrono::nanoseconds usual_time(const LaunchDescription& launch) const;
  Cost cost(const Timings& timings) const;
  void end_duel();

  LaunchFacts facts_;
  bool is_exact_;
  Stage stage_ = Stage::wants_plan;
  std::uint32_t next_plan_ = 0;
  std::uint32_t plan_count_ = 1;
  std::uint64_t resumes_at_ = 0;
  /// Losers stay, as a launch may still be running them.
  std::list<Contender> contenders_;
  Contender* champion_;
  Contender* challenger_ = nullptr;
};

}  // namespace weft
