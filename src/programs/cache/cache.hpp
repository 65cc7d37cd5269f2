// The disk cache: bytes by key, shared by a user's processes. It is only ever a short cut, so
// nothing here reports failure: what cannot be read or trusted is a miss.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/files.hpp"
#include "support/hash.hpp"

namespace weft::cache {

std::optional<std::string> load(const Digest& key);
void store(const Digest& key, std::string_view payload);

/// Stores a program's source as plain text, for debuggers. Returns its path, or "".
std::string store_source(std::string_view source);

/// Stores a shared object as it is, for profilers. Returns a path that is safe to load, or "".
std::string store_code(std::string_view image);

/// The right to make an entry. Of the threads and processes that miss one key together, one
/// compiles while the others wait here and then find its result.
class Claim {
 public:
  explicit Claim(const Digest& key);
  ~Claim();
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

 private:
  File locks_;
};

}  // namespace weft::cache
