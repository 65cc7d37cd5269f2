// Searches the archive that pack.py makes, in place: there is nothing to do at start-up.
#include "builtins/library.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>

asm(".pushsection .rodata\n"
    ".balign 16\n"
    "weft_builtin_archive: .incbin \"" WEFT_ARCHIVE_FILE
    "\"\n"
    ".popsection");

extern "C" [[gnu::visibility("hidden")]] const std::uint32_t weft_builtin_archive[];

namespace weft {
namespace {

struct Bytes {
  std::uint32_t offset;
  std::uint32_t size;

  std::string_view view() const {
    return {reinterpret_cast<const char*>(weft_builtin_archive) + offset, size};
  }
};

struct Entry {
  Bytes key;
  Bytes module;
};

}  // namespace

std::string_view find_builtin_module(std::string_view symbol, std::string_view flavour) {
  const std::span entries(reinterpret_cast<const Entry*>(weft_builtin_archive + 1),
                          weft_builtin_archive[0]);
  const std::string key = std::string(flavour).append("/").append(symbol);
  const auto found = std::partition_point(
      entries.begin(), entries.end(), [&](const Entry& entry) { return entry.key.view() < key; });
  if (found == entries.end() || found->key.view() != key) return {};
  return found->module.view();
}

}  // namespace weft
