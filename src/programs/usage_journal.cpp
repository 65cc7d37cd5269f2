#include "programs/usage_journal.hpp"

#include <unistd.h>

#include "contract/wire.hpp"
#include "support/journal.hpp"
#include "support/settings.hpp"

namespace weft {
namespace {

void append(const LoadedCode& code, UsageRecord record) {
  record.process = getpid();
  record.code = reinterpret_cast<std::uintptr_t>(&code);
  append_to_journal(setting(Setting::explain), wire::encode(record));
}

}  // namespace

bool is_recording_usage() {
  static const bool is_on = !setting(Setting::explain).empty();
  return is_on;
}

bool keeps_line_tables() { return is_recording_usage() || !setting(Setting::check).empty(); }

void record_load(const LoadedCode& code, std::uint64_t program, const KernelRequest& request) {
  append(code, {.loaded = request, .program = program});
}

void record_launch(const LoadedCode& code, std::chrono::nanoseconds time) {
  append(code, {.nanoseconds = static_cast<std::uint64_t>(time.count())});
}

void record_joint(const Joint& joint) {
  append_to_journal(setting(Setting::explain), wire::encode(UsageRecord{.joint = joint}));
}

}  // namespace weft
