// Any bytes are refused with CL_INVALID_BINARY, or are a module that can be written and read again.
#include "contract/opencl.hpp"
#include "contract/wire.hpp"
#include "fuzz.hpp"
#include "programs/binary.hpp"
#include "programs/client/location.hpp"
#include "support/error.hpp"

namespace weft {

// There is no compiler here.
const Digest& compiler_identity() {
  static const Digest identity;
  return identity;
}

BuildResult describe_executable(std::string_view /*ir*/, DeviceKind /*device*/) { return {}; }

namespace {

/// No fuzzer could guess a checksum.
std::string with_envelope(std::string_view body) {
  return "WeftProg" + wire::encode(std::uint32_t{1}, hash(body), body);
}

void check(std::string_view binary) {
  SharedModule module;
  try {
    module = read_binary(binary, DeviceKind::cpu);
  } catch (const Error& error) {
    expect(error.code() == CL_INVALID_BINARY);
    return;
  }
  const SharedModule again = read_binary(write_binary(*module), DeviceKind::cpu);
  expect(wire::encode(*again) == wire::encode(*module));
}

}  // namespace

void fuzz_one(std::string_view input) {
  check(input);
  check(with_envelope(input));
  check(with_envelope(
      wire::encode(ModuleType::executable, std::string_view("ir"), compiler_identity(), input)));
}

}  // namespace weft
