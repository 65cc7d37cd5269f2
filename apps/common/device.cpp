#include "common/device.hpp"

#include <strings.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "common/failure.hpp"
#include "common/own_library.hpp"

namespace weft {
namespace {

std::string name_of(const cl::Platform& platform) { return platform.getInfo<CL_PLATFORM_NAME>(); }
std::string name_of(const cl::Device& device) { return device.getInfo<CL_DEVICE_NAME>(); }

bool contains(const std::string& text, const std::string& part) {
  return strcasestr(text.c_str(), part.c_str()) != nullptr;
}

/// One or two digits. A longer number is part of a name, as in "4090".
bool is_index(const std::string& wanted) {
  return !wanted.empty() && wanted.size() <= 2 &&
         wanted.find_first_not_of("0123456789") == std::string::npos;
}

bool matches(const cl::Platform& platform, std::size_t index, const std::string& wanted) {
  if (is_index(wanted)) {
    return std::stoul(wanted) == index;
  }
  // The version is where "Portable Computing Language" calls itself PoCL.
  return contains(name_of(platform) + " " + platform.getInfo<CL_PLATFORM_VERSION>(), wanted);
}

bool matches(const cl::Device& device, std::size_t index, const std::string& wanted) {
  if (is_index(wanted)) {
    return std::stoul(wanted) == index;
  }
  if (strcasecmp(wanted.c_str(), "cpu") == 0) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
  }
  if (strcasecmp(wanted.c_str(), "gpu") == 0) {
    return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
  }
  return contains(name_of(device), wanted);
}

template <typename Item>
std::vector<Item> matching(const std::vector<Item>& items, const std::string& wanted) {
  std::vector<Item> found;
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (matches(items[index], index, wanted)) {
      found.push_back(items[index]);
    }
  }
  return found;
}

template <typename Item>
std::string listing(const std::vector<Item>& items, const std::string& suffix = "") {
  std::string lines;
  for (std::size_t index = 0; index < items.size(); ++index) {
    lines += "\n  " + std::to_string(index) + ": " + name_of(items[index]) + suffix;
  }
  return lines;
}

/// The platforms that match, with Weft first.
std::vector<cl::Platform> choose_platforms(const std::string& wanted) {
  if (contains("Weft", wanted)) {
    prefer_own_library();
  }
  const std::vector<cl::Platform> all = list_platforms();
  if (all.empty()) {
    throw std::runtime_error("the OpenCL loader found no platform");
  }
  std::vector<cl::Platform> found = matching(all, wanted);
  if (found.empty()) {
    throw std::runtime_error("no platform matches '" + wanted + "'. There are:" + listing(all));
  }
  std::ranges::partition(found, [](const auto& one) { return name_of(one) == "Weft"; });
  return found;
}

/// Asking for one kind of device spares a platform the time to start its others.
cl::Device default_device(const cl::Platform& platform) {
  cl_device_id device = nullptr;
  clGetDeviceIDs(platform(), CL_DEVICE_TYPE_DEFAULT, 1, &device, nullptr);
  return cl::Device(device);
}

cl::Device choose_device(const DeviceChoice& choice) {
  std::string known;
  for (const cl::Platform& platform : choose_platforms(choice.platform)) {
    if (choice.device.empty()) {
      if (cl::Device device = default_device(platform); device() != nullptr) {
        return device;
      }
    }
    const std::vector<cl::Device> all = list_devices(platform);
    const std::vector<cl::Device> found = matching(all, choice.device);
    if (!found.empty()) {
      return found.front();
    }
    known += listing(all, " (" + name_of(platform) + ")");
  }
  throw std::runtime_error("no device matches '" + choice.device + "'. There are:" + known +
                           "\nFor another platform's devices, name it with --platform.");
}

}  // namespace

void DeviceChoice::add_options(Command& command) {
  command.text("--platform", "NAME", platform, "An index or part of a name; Weft if not given");
  command.text("--device", "NAME", device, "cpu, gpu, an index or part of a name");
}

std::vector<cl::Platform> list_platforms() {
  std::vector<cl::Platform> platforms;
  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) == CL_SUCCESS && count > 0) {
    cl::Platform::get(&platforms);
  }
  return platforms;
}

std::vector<cl::Device> list_devices(const cl::Platform& platform) {
  std::vector<cl::Device> devices;
  platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
  return devices;
}

void prefer_own_library() {
  if (std::getenv("OCL_ICD_VENDORS") == nullptr && std::filesystem::exists(own_library())) {
    select_own_library();
  }
}

OpenDevice::OpenDevice(const DeviceChoice& choice)
    : device(choose_device(choice)), context(device, nullptr, note_reason), queue(context, device) {
  const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
  std::fprintf(stderr, "Running on %s: %s\n", name_of(platform).c_str(), name_of(device).c_str());
}

OpenDevice::OpenDevice(const cl::CommandQueue& existing)
    : device(existing.getInfo<CL_QUEUE_DEVICE>()),
      context(existing.getInfo<CL_QUEUE_CONTEXT>()),
      queue(existing) {}

bool OpenDevice::is_cpu() const {
  return (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
}

bool OpenDevice::has_double() const { return device.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0; }

cl::Program OpenDevice::build(const std::string& source, const std::string& options) const {
  cl::Program program(context, source);
  try {
    program.build({device}, options.c_str());
  } catch (const cl::Error&) {
    throw std::runtime_error("the kernel did not build:\n" +
                             program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device));
  }
  return program;
}

cl::Buffer OpenDevice::allocate(std::size_t bytes) const {
  const cl_ulong limit = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
  if (bytes > limit) {
    throw std::runtime_error("that size needs a buffer of " + std::to_string(bytes >> 20) +
                             " MiB, and the device allows " + std::to_string(limit >> 20) + " MiB");
  }
  // OpenCL has no empty buffers.
  return cl::Buffer(context, CL_MEM_READ_WRITE, std::max<std::size_t>(bytes, 1));
}

cl::Buffer OpenDevice::upload(const void* data, std::size_t bytes) const {
  cl::Buffer buffer = allocate(bytes);
  if (bytes > 0) {
    queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, data);
  }
  return buffer;
}

}  // namespace weft
