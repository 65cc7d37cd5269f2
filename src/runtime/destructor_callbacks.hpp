// The callbacks that an application attaches to an object's destruction.
#pragma once

#include <functional>
#include <mutex>
#include <ranges>
#include <vector>

namespace weft {

/// Calls them when it is destroyed, newest first, as the spec demands.
class DestructorCallbacks {
 public:
  ~DestructorCallbacks() {
    for (const std::function<void()>& callback : callbacks_ | std::views::reverse) {
      callback();
    }
  }

  void add(std::function<void()> callback) {
    const std::lock_guard lock(mutex_);
    callbacks_.push_back(std::move(callback));
  }

 private:
  std::mutex mutex_;
  std::vector<std::function<void()>> callbacks_;
};

}  // namespace weft
