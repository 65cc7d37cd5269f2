// The bytes of one file in the cache.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/hash.hpp"

namespace weft::cache {

std::string seal(const Digest& key, std::string_view payload);

/// The payload, unless `entry` is damaged, incomplete or was sealed for another key.
std::optional<std::string_view> unseal(const Digest& key, std::string_view entry);

}  // namespace weft::cache
