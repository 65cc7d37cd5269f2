// The libraries that `weft-fft bench` times.
#pragma once

#include <dlfcn.h>

#include <functional>
#include <stdexcept>
#include <string>

#include "common/device.hpp"
#include "fft/problem.hpp"

namespace weft::fft {

/// A complex, one-dimensional problem, with its data both on the device and on the host.
struct Trial {
  const OpenDevice& device;
  Problem problem;
  cl::Buffer input;
  cl::Buffer output;
  void* host_input;
  void* host_output;
};

/// Plans, and returns a function that starts one forward transform from the input to the output.
/// Throws std::runtime_error if the library is absent or cannot do it.
using Prepare = std::function<void()>(const Trial& trial);

Prepare prepare_fftw;
Prepare prepare_clfft;
Prepare prepare_vkfft;

/// A function of a shared library, which stays loaded.
template <typename Function>
Function* find_function(const std::string& library, const std::string& name) {
  void* handle = dlopen(library.c_str(), RTLD_NOW);
  void* function = handle == nullptr ? nullptr : dlsym(handle, name.c_str());
  if (function == nullptr) {
    throw std::runtime_error(dlerror());
  }
  return reinterpret_cast<Function*>(function);
}

}  // namespace weft::fft
