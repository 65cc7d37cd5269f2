#include "devices/cpu/shared_object.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "contract/opencl.hpp"
#include "programs/cache/cache.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace weft::cpu {
namespace {

constexpr int load_flags = RTLD_NOW | RTLD_LOCAL;

[[noreturn]] void fail_to_load(const char* cause) {
  fail(CL_OUT_OF_RESOURCES, std::string("cannot load the kernel's code: ") + cause);
}

/// A path to the descriptor that this process has never used before. dlopen hands back the old
/// library for a path that it knows, and descriptors are reused, so the path spells out a serial
/// number in steps that lead nowhere.
std::string fresh_path_to(int descriptor) {
  // A debugger opens the same path, and to it "self" means the debugger.
  char process[32] = "";
  if (readlink("/proc/self", process, sizeof process - 1) < 0) {
    fail_to_load("/proc is not mounted");
  }
  static std::atomic<std::uint64_t> loads = 0;
  std::string path = "/proc/" + std::string(process) + "/fd/";
  for (std::uint64_t serial = ++loads; serial != 0; serial /= 2) {
    path += serial % 2 ? "./" : "/";
  }
  return path + std::to_string(descriptor);
}

void* load_from_memory(std::string_view image) {
  const File file(memfd_create("weft-kernel", MFD_CLOEXEC));
  if (!file || !file.write(image)) {
    fail_to_load(std::strerror(errno));
  }
  void* handle = dlopen(fresh_path_to(file.descriptor()).c_str(), load_flags);
  if (!handle) {
    fail_to_load(dlerror());
  }
  return handle;
}

void* load(std::string_view image) {
  const bool has_lines = image.find(".debug_line") != std::string_view::npos;
  const std::string path = has_lines ? cache::store_code(image) : "";
  // The cache may lie on a file system that forbids running code.
  void* handle = path.empty() ? nullptr : dlopen(path.c_str(), load_flags);
  return handle ? handle : load_from_memory(image);
}

}  // namespace

SharedObject::SharedObject(std::string_view image) : handle_(load(image)) {}

SharedObject::~SharedObject() { dlclose(handle_); }

void* SharedObject::symbol(const std::string& name) const {
  void* address = dlsym(handle_, name.c_str());
  if (!address) {
    fail_to_load(dlerror());
  }
  return address;
}

}  // namespace weft::cpu
