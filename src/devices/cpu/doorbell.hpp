// Lets a thread wait for a condition: at first by spinning, then asleep.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>

namespace weft::cpu {

/// Paces a spinning wait. It gives up after about the time that sleeping and waking would cost.
class Spinner {
 public:
  /// Pauses for a moment. Returns false when it is time to sleep.
  bool pause();

 private:
  std::uint32_t turns_ = 0;
  std::chrono::steady_clock::time_point start_;
};

/// Make the condition true, then ring. The condition must be read and written with sequentially
/// consistent atomics: then either the sleeper sees it, or the ringer sees the sleeper.
class Doorbell {
 public:
  template <class Condition>
  void wait_until(Condition condition) {
    for (Spinner spinner; spinner.pause();) {
      if (condition()) {
        return;
      }
    }
    ++sleepers_;
    for (std::uint32_t rings = rings_; !condition(); rings = rings_) {
      sleep(rings);
    }
    --sleepers_;
  }

  bool has_sleepers() const { return sleepers_ != 0; }

  /// Changes each time that a sleeper is woken.
  std::uint32_t rings() const { return rings_; }

  /// Makes no system call if nobody sleeps.
  void ring();

 private:
  void sleep(std::uint32_t rings_seen);

  std::atomic<std::uint32_t> rings_ = 0;
  std::atomic<std::uint32_t> sleepers_ = 0;
};

}  // namespace weft::cpu
