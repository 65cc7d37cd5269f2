// `weft cache [location|size|clear]`.
#include <cinttypes>
#include <cstdio>
#include <stdexcept>

#include "programs/cache/folder.hpp"
#include "support/settings.hpp"
#include "tools/weft/subcommands.hpp"

namespace weft {
namespace {

double mebibytes(std::uint64_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

const std::string& folder() {
  if (cache::folder().empty()) {
    throw std::runtime_error("there is no cache; set HOME, XDG_CACHE_HOME or WEFT_CACHE_DIR");
  }
  return cache::folder();
}

int print_location() {
  std::printf("%s\n", folder().c_str());
  return 0;
}

int print_size() {
  const cache::Usage usage = cache::usage();
  std::printf("%.1f MiB of %.0f MiB, in %" PRIu64 " entries\n", mebibytes(usage.bytes),
              mebibytes(cache::limit_bytes()), usage.entries);
  return 0;
}

int print_summary() {
  std::printf("Location: %s\nSize:     ", folder().c_str());
  print_size();
  if (setting(Setting::cache) == "off") {
    std::printf("Not in use, as WEFT_CACHE is off.\n");
  } else if (cache::is_exposed()) {
    std::printf("Nothing is stored, as another user owns the folder or may write to it.\n");
  }
  return 0;
}

int clear() {
  const cache::Usage before = cache::usage();
  if (const cache::Usage left = cache::clear(); left.entries != 0) {
    throw std::runtime_error("cannot remove " + std::to_string(left.entries) + " entries from " +
                             folder());
  }
  std::printf("Removed %.1f MiB, in %" PRIu64 " entries\n", mebibytes(before.bytes),
              before.entries);
  return 0;
}

}  // namespace

void define_cache(Command& command) {
  command.action = print_summary;
  command.subcommand("location", "Print the cache's folder").action = print_location;
  command.subcommand("size", "Print how much the cache holds").action = print_size;
  command.subcommand("clear", "Remove every entry").action = clear;
}

}  // namespace weft
