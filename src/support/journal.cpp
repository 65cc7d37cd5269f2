// A record is its size in eight bytes, and then its bytes.
#include "support/journal.hpp"

#include <fcntl.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "support/files.hpp"

namespace weft {

void append_to_journal(std::string_view path, std::string_view record) {
  const std::uint64_t size = record.size();
  std::string bytes(reinterpret_cast<const char*>(&size), sizeof size);
  bytes += record;

  const std::string name(path);
  const File file = File::open(name, O_WRONLY | O_APPEND);
  static std::atomic_flag has_complained;
  if (!(file && file.write(bytes)) && !has_complained.test_and_set()) {
    std::fprintf(stderr, "weft: cannot write to %s: %s\n", name.c_str(), std::strerror(errno));
  }
}

std::vector<std::string_view> split_journal(std::string_view bytes) {
  std::vector<std::string_view> records;
  std::uint64_t size = 0;
  while (bytes.copy(reinterpret_cast<char*>(&size), sizeof size) == sizeof size) {
    bytes.remove_prefix(sizeof size);
    if (size > bytes.size()) break;
    records.push_back(bytes.substr(0, size));
    bytes.remove_prefix(size);
  }
  return records;
}

}  // namespace weft
