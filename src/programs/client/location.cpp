// Finds the compiler through the dynamic loader.
#include "programs/client/location.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "support/files.hpp"

namespace weft {
namespace {

/// An executable's first page holds its headers and the build id, which the linker derives from
/// the whole file.
constexpr std::size_t identifying_bytes = 4096;

std::string compiler_beside(const std::string& library) {
  return library.substr(0, library.rfind('/')) + "/weft/weft-compiler";
}

const std::string* chosen_library = nullptr;

std::string find_compiler() {
  if (chosen_library != nullptr) {
    return compiler_beside(*chosen_library);
  }
  Dl_info info{};
  void* library = nullptr;
  std::array<char, PATH_MAX> folder{};
  // The library's name may be relative to a directory that the host has since left. Its origin was
  // made absolute when it was loaded.
  if (dladdr1(&identifying_bytes, &info, &library, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(library, RTLD_DI_ORIGIN, folder.data()) != 0) {
    return {};
  }
  const std::string name = info.dli_fname;
  const std::string loaded = folder.data() + ("/" + name.substr(name.rfind('/') + 1));

  std::array<char, PATH_MAX> resolved{};
  const std::string path = realpath(loaded.c_str(), resolved.data()) ? resolved.data() : loaded;
  return compiler_beside(path);
}

Digest identify_compiler() {
  const File file = File::open(compiler_path(), O_RDONLY);
  return hash(file.read(identifying_bytes).value_or(""));
}

}  // namespace

void use_compiler_beside(const std::string& library) { chosen_library = new std::string(library); }

const std::string& compiler_path() {
  // Never destroyed: our threads may outlive the host's static destructors.
  static const auto* const path = new std::string(find_compiler());
  return *path;
}

const Digest& compiler_identity() {
  static const Digest identity = identify_compiler();
  return identity;
}

}  // namespace weft
