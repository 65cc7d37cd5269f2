// The thread that calls the application's event callbacks.
#pragma once

#include <condition_variable>
#include <mutex>

#include "runtime/event.hpp"

namespace weft {

/// Callbacks run in the order that they fell due, with no lock held, so they may call the API. A
/// slow one holds up other callbacks, but no command. It shares the scheduler's lock.
class CallbackThread {
 public:
  explicit CallbackThread(std::mutex& mutex) : mutex_(mutex) {}

  /// Starts the thread unless it runs. Throws if it cannot. Called before a callback is accepted.
  void start();

  /// Takes over `callback` from `from`.
  void post(EventCallbacks& from, EventCallbacks::iterator callback);

  /// In the child of a fork, where the thread does not exist.
  void forget_thread();

 private:
  void run();

  std::mutex& mutex_;
  std::condition_variable wake_;
  EventCallbacks due_;
  bool is_started_ = false;
};

}  // namespace weft
