// The queue of background tasks, and its budget.
#include "programs/variants/background.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <exception>
#include <mutex>

#include "support/clock.hpp"
#include "support/log.hpp"
#include "support/per_process.hpp"
#include "support/thread.hpp"

namespace weft::background {
namespace {

/// In the long run tasks may take a quarter of one core. A burst may take four seconds of it.
constexpr std::uint64_t share_divisor = 4;
constexpr std::uint64_t burst_nanoseconds = 4'000'000'000;

/// The budget is charged only when a task ends, so a long queue could overspend it.
constexpr std::size_t most_waiting = 4;

class Queue {
 public:
  void submit(std::function<void()> task, bool goes_first) {
    const std::lock_guard lock(mutex_);
    tasks_.insert(goes_first ? tasks_.begin() : tasks_.end(), std::move(task));
    ++waiting_;
    if (!is_busy_) {
      // Without a thread, tasks wait for the next submit.
      is_busy_ = start_thread("weft-tuner", [this] { run_all(); });
    }
  }

  void waive_charge() { is_charged_ = false; }

  bool is_busy() const { return is_busy_; }
  bool has_budget() const {
    return waiting_ < most_waiting &&
           repaid_at_ < nanoseconds_now() + burst_nanoseconds * (share_divisor - 1);
  }

  std::mutex& mutex() { return mutex_; }
  void abandon() {}

 private:
  /// Empty when there is none, and then the thread must end.
  std::function<void()> take() {
    const std::lock_guard lock(mutex_);
    if (tasks_.empty()) {
      is_busy_ = false;
      return {};
    }
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    --waiting_;
    return task;
  }

  void run_all() {
    while (const std::function<void()> task = take()) {
      const std::uint64_t start = nanoseconds_now();
      is_charged_ = true;
      try {
        task();
      } catch (const std::exception& error) {
        log(LogLevel::error, "in the background: %s", error.what());
      }
      const std::uint64_t charge = is_charged_ ? nanoseconds_now() - start : 0;
      repaid_at_ = std::max(repaid_at_.load(), start) + charge * share_divisor;
    }
  }

  std::mutex mutex_;
  std::deque<std::function<void()>> tasks_;
  std::atomic<std::size_t> waiting_ = 0;
  std::atomic<bool> is_busy_ = false;
  bool is_charged_ = true;  ///< Of the running task, and only for its thread.
  /// When the tasks so far will have been no more than their share.
  std::atomic<std::uint64_t> repaid_at_ = 0;
};

}  // namespace

void submit(std::function<void()> task) { per_process<Queue>().submit(std::move(task), false); }

void submit_first(std::function<void()> task) {
  per_process<Queue>().submit(std::move(task), true);
}

void waive_charge() { per_process<Queue>().waive_charge(); }
bool is_busy() { return per_process<Queue>().is_busy(); }
bool has_budget() { return per_process<Queue>().has_budget(); }

}  // namespace weft::background
