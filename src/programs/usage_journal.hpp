// Tells `weft explain` which variants a program ran, and for how long.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "contract/messages.hpp"
#include "programs/loaded_code.hpp"

namespace weft {

struct KernelName {
  std::string_view name;
  std::uint64_t program = 0;  ///< Its Executable::identity.

  auto operator<=>(const KernelName&) const = default;
};

/// Two launches that followed one another in a queue, and what fusion makes of that.
struct Joint {
  KernelName first;
  KernelName second;
  std::string_view cut;  ///< Why they are not one kernel. Empty if they are.
  bool is_tiled = false;

  auto operator<=>(const Joint&) const = default;
};

struct UsageRecord {
  /// Together they name the variant, until a later record loads another in its place.
  std::int32_t process = 0;
  std::uint64_t code = 0;

  std::optional<KernelRequest> loaded;  ///< If absent, the record is of one launch.
  std::uint64_t program = 0;            ///< The identity of the one that was loaded from.
  std::uint64_t nanoseconds = 0;
  std::optional<Joint> joint;  ///< If there is one, the record says nothing else.
};

/// Whether `weft explain` or `weft check` is watching, which both need each instruction's line.
bool keeps_line_tables();

bool is_recording_usage();
void record_load(const LoadedCode& code, std::uint64_t program, const KernelRequest& request);
void record_launch(const LoadedCode& code, std::chrono::nanoseconds time);
void record_joint(const Joint& joint);

}  // namespace weft
