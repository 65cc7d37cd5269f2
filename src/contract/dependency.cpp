// Looks at a path on behalf of either process.
#include "contract/dependency.hpp"

#include <sys/stat.h>

#include "contract/limits.hpp"
#include "support/files.hpp"

namespace weft {

Dependency inspect_path(const std::string& path, std::string& text) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    return {path};
  }
  if (S_ISDIR(status.st_mode)) {
    return {path, Dependency::Found::directory};
  }
  if (!S_ISREG(status.st_mode) || static_cast<std::uint64_t>(status.st_size) > max_source_bytes) {
    return {path};
  }
  std::optional<std::string> bytes = read_file(path);
  if (!bytes) {
    return {path};
  }
  text = std::move(*bytes);
  return {path, Dependency::Found::file, hash(text)};
}

}  // namespace weft
