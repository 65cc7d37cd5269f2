// Writes the log.
#include "support/log.hpp"

#include <cstdarg>
#include <cstdio>
#include <string_view>

#include "support/settings.hpp"

namespace weft {
namespace {

LogLevel chosen_level() {
  const std::string_view name = setting(Setting::log);
  if (name == "debug") {
    return LogLevel::debug;
  }
  if (name == "info") {
    return LogLevel::info;
  }
  return name == "error" ? LogLevel::error : LogLevel::off;
}

}  // namespace

bool logs(LogLevel level) {
  static const LogLevel chosen = chosen_level();
  return level <= chosen;
}

void log(LogLevel level, const char* format, ...) {
  if (!logs(level)) {
    return;
  }
  std::va_list arguments;
  va_start(arguments, format);
  flockfile(stderr);
  std::fputs("weft: ", stderr);
  std::vfprintf(stderr, format, arguments);
  std::fputc('\n', stderr);
  funlockfile(stderr);
  va_end(arguments);
}

}  // namespace weft
