// A few threads that share a job with the thread that asks.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>

namespace weft::cuda {

/// Its threads start when first needed and sleep between jobs. It must never be destroyed.
class Crew {
 public:
  /// Calls `job` here and on up to `helpers` other threads, and returns when all those calls have.
  /// A helper may come late or not at all, so the calls must share out the work among themselves.
  /// Rethrows an exception of any of them.
  void run(unsigned helpers, const std::function<void()>& job);

 private:
  [[noreturn]] void serve();
  void attempt(const std::function<void()>& job);

  std::mutex turn_;  ///< Held by the thread whose job is running.
  std::mutex mutex_;
  std::condition_variable job_posted_;
  std::condition_variable helper_left_;
  const std::function<void()>* job_ = nullptr;
  unsigned threads_ = 0;
  unsigned vacancies_ = 0;
  unsigned working_ = 0;
  std::exception_ptr failure_;
};

}  // namespace weft::cuda
