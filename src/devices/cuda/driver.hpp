// The CUDA driver, as a table of functions that are looked up at run time.
#pragma once

#include <cstdint>
#include <string>

#include "devices/cuda/driver_api.hpp"

namespace weft::cuda {

struct Driver {
#define FUNCTION(name, symbol, ...) Result (*name)(__VA_ARGS__) = nullptr;
#include "devices/cuda/driver.def"
#undef FUNCTION

  int version = 0;  ///< 12040 for CUDA 12.4.
};

/// Loads and starts the driver. Returns false if none is installed, and throws Error if the one
/// that is cannot be used.
bool load_driver();

/// Filled in by load_driver.
const Driver& driver();

/// The driver's own words for a failure.
std::string describe(Result result);

[[noreturn]] void fail_to(const char* action, Result result);

/// Throws unless the driver succeeded. `action` completes "the GPU could not ...".
inline void check(Result result, const char* action) {
  if (result != Result::success) [[unlikely]] {
    fail_to(action, result);
  }
}

inline void* to_pointer(Address address) {
  return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

}  // namespace weft::cuda
