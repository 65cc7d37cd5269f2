// Asks for better code on behalf of a launch that is taking long.
#pragma once

#include <chrono>
#include <cstdint>
#include <exception>

#include "runtime/kernel.hpp"
#include "runtime/stream.hpp"
#include "support/clock.hpp"
#include "support/log.hpp"

namespace weft {

/// Made as the launch begins.
class LaunchRelief final : public Relief {
 public:
  LaunchRelief(const KernelInstance& instance, const LaunchDescription& launch,
               const Choice& choice)
      : instance_(instance),
        launch_(launch),
        deadline_(nanoseconds_now() + choice.patience.value_or(std::chrono::nanoseconds{}).count()),
        latest_(choice.code) {}

  const LoadedKernel* offer() noexcept override try {
    if (nanoseconds_now() < deadline_) {
      return nullptr;
    }
    const Choice best{instance_.program->executable().relieve(instance_.index, launch_)};
    if (best.code != nullptr && best.code != latest_) {
      latest_ = best.code;
      offer_ = DeviceCode::of(best).kernel.get();
      log(LogLevel::debug, "a launch of %s was offered better code",
          instance_.signature().name.c_str());
    }
    return offer_;
  } catch (const std::exception&) {
    return nullptr;  // The launch goes on with the code that it has.
  }

 private:
  const KernelInstance& instance_;
  LaunchDescription launch_;
  std::uint64_t deadline_;
  const LoadedCode* latest_;
  const LoadedKernel* offer_ = nullptr;
};

}  // namespace weft
