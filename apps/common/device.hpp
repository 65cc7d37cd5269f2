// Choosing an OpenCL device, and building programs for it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "common/command_line.hpp"
#include "common/opencl.hpp"

namespace weft {

/// What the user asked for. Empty means no preference.
struct DeviceChoice {
  std::string platform;
  std::string device;

  /// Adds --platform and --device.
  void add_options(Command& command);
};

/// The platforms that the ICD loader finds. Having none is not an error.
std::vector<cl::Platform> list_platforms();
std::vector<cl::Device> list_devices(const cl::Platform& platform);

/// Makes the Weft beside this program the loader's platform, unless the user has told the loader
/// where to look. It must come before the first OpenCL call.
void prefer_own_library();

/// A device with a context and an in-order queue.
struct OpenDevice {
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;

  /// Opens the chosen device, Weft's if the choice allows it, and names it on stderr.
  explicit OpenDevice(const DeviceChoice& choice);
  explicit OpenDevice(const cl::CommandQueue& existing);

  bool is_cpu() const;
  bool has_double() const;

  /// A failed build throws its log.
  cl::Program build(const std::string& source, const std::string& options = "") const;

  /// Throws, naming the limit, if the device cannot hold that much.
  cl::Buffer allocate(std::size_t bytes) const;
  cl::Buffer upload(const void* data, std::size_t bytes) const;

  template <typename Element>
  cl::Buffer upload(const std::vector<Element>& elements) const {
    return upload(elements.data(), elements.size() * sizeof(Element));
  }

  template <typename Element>
  std::vector<Element> download(const cl::Buffer& buffer, std::size_t count) const {
    std::vector<Element> elements(count);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof(Element), elements.data());
    return elements;
  }
};

/// Sets a kernel's arguments, from the first on.
template <typename... Arguments>
void set_arguments(cl::Kernel& kernel, const Arguments&... arguments) {
  cl_uint index = 0;
  (kernel.setArg(index++, arguments), ...);
}

}  // namespace weft
