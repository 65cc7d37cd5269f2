// Reads and writes entries. A file is written under its final name: a reader that comes too early
// sees a bad checksum, and a writer that is killed leaves no temporary file.
#include "programs/cache/cache.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <ctime>
#include <thread>

#include "programs/cache/entry.hpp"
#include "programs/cache/folder.hpp"
#include "support/settings.hpp"

namespace weft::cache {
namespace {

using namespace std::chrono_literals;

/// The holder of a claim may be stopped in a debugger. After this long, others go ahead.
constexpr auto longest_wait = 60s;

/// Entries are evicted by age, and a hit renews one at most this often.
constexpr std::time_t renewal_seconds = 3600;

/// WEFT_DUMP asks to see the compiler run.
bool is_enabled() {
  return setting(Setting::cache) == "on" && setting(Setting::dump).empty() && !folder().empty();
}

/// Creates the folder if need be.
bool is_writable() {
  if (!is_enabled()) {
    return false;
  }
  make_directories(folder());
  return !is_exposed();
}

/// Writing past RLIMIT_FSIZE would end the host with SIGXFSZ.
bool may_write(std::size_t size) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur && fits(size);
}

bool write_file(const std::string& path, std::string_view bytes) {
  if (!may_write(bytes.size()) || !is_writable()) {
    return false;
  }
  make_room(bytes.size());
  unlink(path.c_str());
  const File file = File::open(path, O_WRONLY | O_CREAT | O_EXCL);
  if (file && !file.write(bytes)) {
    unlink(path.c_str());
    return false;
  }
  return static_cast<bool>(file);
}

std::string path_of(const Digest& key, const char* suffix = entry_suffix) {
  return folder() + "/" + to_hex(key) + suffix;
}

/// Locks belong to the open file, so threads exclude each other too, and a process that dies lets
/// go. A length of 0 means every byte.
bool set_lock(const File& file, short type, off_t start, off_t length) {
  struct flock range{.l_type = type, .l_whence = SEEK_SET, .l_start = start, .l_len = length};
  return fcntl(file.descriptor(), F_OFD_SETLK, &range) == 0;
}

}  // namespace

std::optional<std::string> load(const Digest& key) {
  if (!is_enabled()) {
    return std::nullopt;
  }
  const File file = File::open(path_of(key), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  struct stat status{};
  if (!file || fstat(file.descriptor(), &status) != 0 || !is_private(status) ||
      !fits(static_cast<std::uint64_t>(status.st_size))) {
    return std::nullopt;
  }
  std::string entry = file.read(static_cast<std::size_t>(status.st_size)).value_or("");
  const std::optional<std::string_view> payload = unseal(key, entry);
  if (!payload) {
    return std::nullopt;
  }
  if (std::time(nullptr) - status.st_mtime > renewal_seconds) {
    futimens(file.descriptor(), nullptr);
  }
  entry.erase(0, entry.size() - payload->size());
  return entry;
}

void store(const Digest& key, std::string_view payload) {
  write_file(path_of(key), seal(key, payload));
}

std::string store_source(std::string_view source) {
  const std::string path = path_of(hash(source), source_suffix);
  return is_enabled() && (read_file(path) == source || write_file(path, source)) ? path : "";
}

std::string store_code(std::string_view image) {
  if (!is_writable()) {
    return "";
  }
  // The claim keeps another process from writing the file while this one is about to load it.
  const Digest key = hash(image);
  const Claim claim(key);
  const std::string path = path_of(key, code_suffix);
  struct stat status{};
  const bool is_there =
      lstat(path.c_str(), &status) == 0 && is_private(status) && read_file(path) == image;
  return is_there || write_file(path, image) ? path : "";
}

Claim::Claim(const Digest& key) {
  if (!is_writable()) {
    return;
  }
  // Each key has a byte of its own, far past the end of an empty file.
  locks_ = File::open(folder() + "/" + locks_name, O_RDWR | O_CREAT | O_NOFOLLOW);
  const auto byte = static_cast<off_t>(key.low >> 2);
  const auto start = std::chrono::steady_clock::now();
  while (!set_lock(locks_, F_WRLCK, byte, 1) && (errno == EAGAIN || errno == EACCES)) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > longest_wait) {
      break;
    }
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(waited / 16, 1ms, 100ms));
  }
}

// Closing is not enough if the host has forked, as the child shares the open file.
Claim::~Claim() { set_lock(locks_, F_UNLCK, 0, 0); }

}  // namespace weft::cache
