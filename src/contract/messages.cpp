// Frames messages on a stream socket: a 64-bit length, and then that many bytes.
#include "contract/messages.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "contract/limits.hpp"

namespace weft {
namespace {

bool send_all(int socket, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        TEMP_FAILURE_RETRY(send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL));
    if (count <= 0) {
      return false;
    }
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

bool receive_all(int socket, char* bytes, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = TEMP_FAILURE_RETRY(recv(socket, bytes + done, size - done, MSG_WAITALL));
    if (count <= 0) {
      return false;
    }
    done += static_cast<std::size_t>(count);
  }
  return true;
}

}  // namespace

bool send_message(int socket, std::string_view bytes) {
  const std::uint64_t size = bytes.size();
  return send_all(socket, {reinterpret_cast<const char*>(&size), sizeof size}) &&
         send_all(socket, bytes);
}

std::optional<std::string> receive_message(int socket) {
  std::uint64_t size = 0;
  if (!receive_all(socket, reinterpret_cast<char*>(&size), sizeof size) ||
      size > max_message_bytes) {
    return std::nullopt;
  }
  std::string bytes(size, '\0');
  if (!receive_all(socket, bytes.data(), size)) {
    return std::nullopt;
  }
  return bytes;
}

const char* protocol_version() { return WEFT_VERSION; }

}  // namespace weft
