// How the library fails: an OpenCL error code and the reason in words.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <utility>

namespace weft {

/// Thrown inside the library and turned into an error code at the C boundary.
class Error : public std::exception {
 public:
  Error(std::int32_t code, std::string why) : code_(code), why_(std::move(why)) {}

  std::int32_t code() const noexcept { return code_; }
  const char* what() const noexcept override { return why_.c_str(); }

 private:
  std::int32_t code_;
  std::string why_;
};

/// The refusal by which a program learns that an extension is absent. It is no fault of the caller.
class NoSuchExtension : public Error {
 public:
  using Error::Error;
};

/// Out of line, so that a check costs its caller one branch.
[[noreturn]] void fail(std::int32_t code, const char* why);
[[noreturn]] void fail(std::int32_t code, std::string why);

inline void require(bool condition, std::int32_t code, const char* why) {
  if (!condition) [[unlikely]] {
    fail(code, why);
  }
}

}  // namespace weft
