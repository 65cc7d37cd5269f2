// Sizes, null pointers and unknown names, for every query.
#include "api/query.hpp"

#include <array>
#include <cstdio>
#include <cstring>
#include <string>

namespace weft {

std::byte* Reply::claim(std::size_t bytes) const {
  if (value != nullptr && capacity < bytes) {
    fail(CL_INVALID_VALUE, "the answer needs " + std::to_string(bytes) +
                               " bytes, but there is room for " + std::to_string(capacity));
  }
  if (size != nullptr) {
    *size = bytes;
  }
  return static_cast<std::byte*>(value);
}

void Reply::send_bytes(const void* data, std::size_t bytes) const {
  if (std::byte* const place = claim(bytes); place != nullptr && bytes > 0) {
    std::memcpy(place, data, bytes);
  }
}

void Reply::send_text(std::string_view text) const {
  if (auto* const place = reinterpret_cast<char*>(claim(text.size() + 1))) {
    *std::ranges::copy(text, place).out = '\0';
  }
}

void refuse_query(cl_uint name) {
  std::array<char, 64> why;
  std::snprintf(why.data(), why.size(), "there is no query 0x%X", name);
  constexpr cl_uint first_name_of_extensions = 0x2000;
  if (name >= first_name_of_extensions) {
    throw NoSuchExtension(CL_INVALID_VALUE, why.data());
  }
  fail(CL_INVALID_VALUE, std::string(why.data()));
}

}  // namespace weft
