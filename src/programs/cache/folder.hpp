// The cache's folder as a whole: where it is, what it holds, and how it is kept within its limit.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <string>

namespace weft::cache {

/// An entry's name is its key in hexadecimal, and one of these.
inline constexpr const char* entry_suffix = ".weft";
inline constexpr const char* source_suffix = ".weft.cl";
inline constexpr const char* code_suffix = ".weft.so";

/// The file on which claims are locks.
inline constexpr const char* locks_name = "locks";

/// An absolute path, which may not exist yet. Empty if the user has no home.
const std::string& folder();

/// Whether a file or folder is this user's, and no one else may write to it.
bool is_private(const struct stat& status);

/// Whether the folder exists and is not private. Others could plant links there for us to follow.
bool is_exposed();

std::uint64_t limit_bytes();

/// Whether an entry of this size is small enough to keep.
bool fits(std::uint64_t size);

/// Call before writing an entry. Now and then it evicts those that were used longest ago.
void make_room(std::uint64_t size);

struct Usage {
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;  ///< On disk.
};

Usage usage();

/// Removes every entry, and no other file. Returns what could not be removed.
Usage clear();

}  // namespace weft::cache
