// Finds the fastest variant for one kind of launch, by timing real launches.
//
// Plans are compiled one at a time, and each duels with the best so far before the next is asked
// for. So launches are timed while no compiler takes a core from them, a good plan is in use early,
// and a kernel that is no longer launched costs nothing more.
#pragma once

#include <cstdint>
#include <list>
#include <optional>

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

  /// One that an earlier process has settled.
  Tournament(const Verdict& verdict, LoadedVariant winner);

  const LaunchFacts& facts() const { return facts_; }
  const LoadedVariant& champion() const { return champion_->loaded; }
  Verdict verdict() const { return {facts_, is_exact_, champion().variant}; }

  enum class Stage : std::uint8_t { wants_plan, compiling, duel, decided, settled };
  Stage stage() const { return stage_; }

  /// From wants_plan to compiling.
  Variant request_plan();
  /// From compiling to duel. A plan that failed to compile has no code.
  void enter(LoadedVariant plan);
  /// In a duel, who runs the next launch and is timed. Null once the duel is over, and while too
  /// many reports are due.
  Contender* next_to_time();
  /// From decided to settled, once the verdict has been passed on.
  void settle() { stage_ = Stage::settled; }

 private:
  bool has_enough(const Timings& timings) const;
  Cost cost(const Timings& timings) const;
  void end_duel();
  void next_round();

  LaunchFacts facts_;
  bool is_exact_;
  Stage stage_ = Stage::wants_plan;
  std::uint32_t next_plan_ = 0;
  std::uint32_t plan_count_ = 1;
  /// Losers stay, as a launch may still be running them.
  std::list<Contender> contenders_;
  Contender* champion_;
  Contender* challenger_ = nullptr;
};

}  // namespace weft
