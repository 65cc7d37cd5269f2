// `weft info`: the platform, its devices and what they can do.
#include <unistd.h>

#include <cstdio>
#include <sstream>
#include <stdexcept>

#include "common/device.hpp"
#include "common/own_library.hpp"
#include "common/text.hpp"
#include "tools/weft/subcommands.hpp"

namespace weft {
namespace {

// Later than the OpenCL version that the clients are compiled for.
constexpr cl_device_info device_il_version = 0x105B;

/// Prints a label and its words, wrapped to 100 columns.
void print_row(const char* label, const std::string& value) {
  std::string line = formatted("  %-18s", label);
  const std::size_t indent = line.size();
  std::istringstream words(value.empty() ? "none" : value);
  for (std::string word; words >> word; line += " " + word) {
    if (line.size() > indent && line.size() + 1 + word.size() > 100) {
      std::puts(line.c_str());
      line.assign(indent, ' ');
    }
  }
  std::puts(line.c_str());
}

std::string bytes_text(cl_ulong bytes) {
  const auto size = static_cast<double>(bytes);
  return bytes >= 1 << 30   ? formatted("%.1f GiB", size / (1 << 30))
         : bytes >= 1 << 20 ? formatted("%.0f MiB", size / (1 << 20))
                            : formatted("%.0f KiB", size / (1 << 10));
}

void print_device(std::size_t index, const cl::Device& device) {
  const bool is_cpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0;
  std::string intermediate_languages;
  device.getInfo(device_il_version, &intermediate_languages);

  std::printf("\nDevice %zu: %s\n", index, device.getInfo<CL_DEVICE_NAME>().c_str());
  print_row("Type", is_cpu ? "CPU" : "GPU");
  print_row("Version", device.getInfo<CL_DEVICE_VERSION>());
  print_row("Driver", device.getInfo<CL_DRIVER_VERSION>());
  print_row("Compiler", device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() ? "available" : "missing");
  print_row("SPIR-V", intermediate_languages);
  print_row("Compute units", std::to_string(device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()));
  print_row("Largest group", std::to_string(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()));
  print_row("Global memory", bytes_text(device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>()));
  print_row("Largest buffer", bytes_text(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()));
  print_row("Local memory", bytes_text(device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()));
  print_row("Images", device.getInfo<CL_DEVICE_IMAGE_SUPPORT>() ? "yes" : "no");
  print_row("Extensions", device.getInfo<CL_DEVICE_EXTENSIONS>());
}

/// Weft's variables in the environment, which may explain a surprise.
std::string settings_in_force() {
  std::string settings;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (std::string_view(*variable).starts_with("WEFT_")) {
      settings += std::string(*variable) + " ";
    }
  }
  return settings;
}

int print_info() {
  select_own_library();
  const std::vector<cl::Platform> platforms = list_platforms();
  if (platforms.empty()) {
    throw std::runtime_error("the OpenCL loader could not load " + own_library().string());
  }
  const cl::Platform& platform = platforms.front();
  std::printf("Platform: %s\n", platform.getInfo<CL_PLATFORM_NAME>().c_str());
  print_row("Version", platform.getInfo<CL_PLATFORM_VERSION>());
  std::printf("  %-18s %s\n", "Library", own_library().c_str());
  print_row("Settings", settings_in_force());

  const std::vector<cl::Device> devices = list_devices(platform);
  for (std::size_t index = 0; index < devices.size(); ++index) {
    print_device(index, devices[index]);
  }
  return 0;
}

}  // namespace

void define_info(Command& command) { command.action = print_info; }

}  // namespace weft
