// The worker threads, which join a calling thread in its work.
#pragma once

#include <cstdint>

#include "devices/cpu/cores.hpp"

namespace weft::cpu {

/// What each member of a team calls, with its number. It refers to a function and does not own it.
/// The function returns when nothing is left to start, and never throws.
class TeamWork {
 public:
  template <class Function>
  TeamWork(const Function& function)
      : function_(&function), call_([](const void* erased, std::uint32_t member) noexcept {
          (*static_cast<const Function*>(erased))(member);
        }) {}

  void take_part(std::uint32_t member) const { call_(function_, member); }

 private:
  const void* function_;
  void (*call_)(const void*, std::uint32_t);
};

/// Runs `work` on up to `cores.count` threads, and returns when all of them have left it.
///
/// The caller is member 0. Member n is always the same worker, so it finds its data in its own
/// cache. A worker that is busy, or that wakes too late, is left out and never waited for. So any
/// number of threads may call this at once, and the caller must be able to do all of the work
/// alone. Workers start when they are first needed.
void run_as_team(Cores cores, TeamWork work);

}  // namespace weft::cpu
