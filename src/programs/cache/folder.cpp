// Listing the folder takes too long to do for each new entry. A tally counts what has been written,
// and when that comes to an eighth of the limit, the cache is trimmed to leave that much room.
#include "programs/cache/folder.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <memory>
#include <vector>

#include "support/arithmetic.hpp"
#include "support/files.hpp"
#include "support/settings.hpp"

namespace weft::cache {
namespace {

/// The tally grows by one byte for each block that is written. Appending needs no lock.
constexpr const char* tally_name = "tally";
constexpr std::uint64_t block_bytes = 4096;

struct Entry {
  std::int64_t used;  ///< In nanoseconds.
  std::uint64_t bytes;
  std::string path;
};

std::string absolute(std::string_view path) {
  std::array<char, PATH_MAX> here{};
  if (path.starts_with('/') || getcwd(here.data(), here.size()) == nullptr) {
    return std::string(path);
  }
  return std::string(here.data()) + "/" + std::string(path);
}

std::string find_folder() {
  if (const std::string_view chosen = setting(Setting::cache_directory); !chosen.empty()) {
    return absolute(chosen);
  }
  // The XDG specification says to ignore a relative path.
  if (const char* caches = secure_getenv("XDG_CACHE_HOME"); caches != nullptr && *caches == '/') {
    return std::string(caches) + "/weft";
  }
  const char* home = secure_getenv("HOME");
  return home != nullptr && *home == '/' ? std::string(home) + "/.cache/weft" : "";
}

/// WEFT_CACHE_DIR may name a folder that holds other things.
bool is_entry_name(std::string_view name) {
  constexpr std::size_t key_digits = 32;
  const std::size_t digits = std::min(name.find_first_not_of("0123456789abcdef"), name.size());
  return digits == key_digits && (name.ends_with(entry_suffix) || name.ends_with(source_suffix) ||
                                  name.ends_with(code_suffix));
}

std::vector<Entry> list_entries() {
  std::vector<Entry> entries;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder().c_str()), closedir);
  while (const dirent* item = listing ? readdir(listing.get()) : nullptr) {
    struct stat status{};
    if (is_entry_name(item->d_name) &&
        fstatat(dirfd(listing.get()), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      entries.push_back({status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec,
                         round_up(static_cast<std::uint64_t>(status.st_size), block_bytes),
                         folder() + "/" + item->d_name});
    }
  }
  return entries;
}

/// Keeps the most recently used entries that fit in `bytes`.
void trim_to(std::uint64_t bytes) {
  std::vector<Entry> entries = list_entries();
  std::ranges::sort(entries, std::greater{}, &Entry::used);
  std::uint64_t total = 0;
  for (const Entry& entry : entries) {
    total += std::max(entry.bytes, block_bytes);
    if (total > bytes) {
      unlink(entry.path.c_str());
    }
  }
}

}  // namespace

const std::string& folder() {
  // Never destroyed: our threads may outlive the host's static destructors.
  static const auto* const path = new std::string(find_folder());
  return *path;
}

bool is_private(const struct stat& status) {
  return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

bool is_exposed() {
  struct stat status{};
  return stat(folder().c_str(), &status) == 0 && !is_private(status);
}

std::uint64_t limit_bytes() {
  constexpr std::uint64_t most_megabytes = std::uint64_t{1} << 32;
  return std::min(number_setting(Setting::cache_megabytes).value_or(0), most_megabytes) << 20;
}

bool fits(std::uint64_t size) { return size <= limit_bytes() / 2; }

void make_room(std::uint64_t size) {
  const std::uint64_t blocks = divide_up(size, block_bytes);
  const std::uint64_t slack = limit_bytes() / 8;
  const File tally =
      File::open(folder() + "/" + tally_name, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
  const bool counted = tally.write(std::string(blocks, '.'));
  const auto written = static_cast<std::uint64_t>(lseek(tally.descriptor(), 0, SEEK_END));
  if (counted && written * block_bytes > slack && ftruncate(tally.descriptor(), 0) == 0) {
    trim_to(limit_bytes() - slack - blocks * block_bytes);
  }
}

Usage usage() {
  Usage total;
  for (const Entry& entry : list_entries()) {
    ++total.entries;
    total.bytes += entry.bytes;
  }
  return total;
}

Usage clear() {
  trim_to(0);
  return usage();
}

}  // namespace weft::cache
