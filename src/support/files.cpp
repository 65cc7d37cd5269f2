// Wraps the system's calls for files.
#include "support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace weft {

File::~File() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

File File::open(const std::string& path, int flags) {
  return File(::open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR));
}

std::optional<std::string> File::read(std::size_t size) const {
  std::string bytes(size, '\0');
  std::size_t done = 0;
  while (done < size) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(pread(descriptor_, &bytes[done], size - done, static_cast<off_t>(done)));
    if (count < 0) {
      return std::nullopt;
    }
    if (count == 0) {
      break;
    }
    done += static_cast<std::size_t>(count);
  }
  bytes.resize(done);
  return bytes;
}

bool File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    if (count <= 0) {
      return false;
    }
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

std::optional<std::string> read_file(const std::string& path) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const File file = File::open(path, O_RDONLY | O_NONBLOCK);
  struct stat status{};
  if (!file || fstat(file.descriptor(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return std::nullopt;
  }
  return file.read(static_cast<std::size_t>(status.st_size));
}

void make_directories(const std::string& path) {
  if (mkdir(path.c_str(), S_IRWXU) == 0 || errno != ENOENT) {
    return;
  }
  const std::size_t slash = path.rfind('/');
  if (slash != std::string::npos && slash != 0) {
    make_directories(path.substr(0, slash));
    mkdir(path.c_str(), S_IRWXU);
  }
}

}  // namespace weft
