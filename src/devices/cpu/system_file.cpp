#include "devices/cpu/system_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

namespace weft::cpu {

std::string read_system_file(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return {};
  }
  char text[4096];
  const ssize_t length = read(descriptor, text, sizeof text);
  close(descriptor);
  return std::string(text, std::max<ssize_t>(length, 0));
}

}  // namespace weft::cpu
