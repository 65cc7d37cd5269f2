// Whole files, read and written through descriptors.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace weft {

/// Owns a file descriptor.
class File {
 public:
  File() = default;
  explicit File(int descriptor) : descriptor_(descriptor) {}
  File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  File& operator=(File&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~File();

  /// `flags` are those of open(2). The descriptor is closed on exec, and a new file is private to
  /// its user. On failure the result is false, and errno says why.
  static File open(const std::string& path, int flags);

  explicit operator bool() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }

  /// The first `size` bytes, or all of a shorter file.
  std::optional<std::string> read(std::size_t size) const;
  bool write(std::string_view bytes) const;

 private:
  int descriptor_ = -1;
};

/// Nothing if `path` is not a readable, regular file.
std::optional<std::string> read_file(const std::string& path);

/// Creates `path` and its missing parents, private to their user.
void make_directories(const std::string& path);

}  // namespace weft
