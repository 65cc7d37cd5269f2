// Decodes PNG and BMP files with stb_image, all but run-length encoded ones.
#include <memory>
#include <stdexcept>

#include "common/picture.hpp"
#include "common/run_length_bmp.hpp"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_FAILURE_USERMSG
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_ONLY_BMP
#define STBI_ONLY_PNG
#include <stb/stb_image.h>

namespace weft {
namespace {

/// Notices reads past the end, where the decoder would quietly make up black pixels.
struct Source {
  std::string_view rest;
  bool ran_out = false;

  std::string_view take(std::size_t size) {
    ran_out = ran_out || (size > 0 && rest.empty());
    const std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }
};

constexpr stbi_io_callbacks callbacks = {
    .read = [](void* source, char* data, int size) -> int {
      return static_cast<Source*>(source)->take(size).copy(data, size);
    },
    .skip = [](void* source, int size) { static_cast<Source*>(source)->take(size); },
    .eof = [](void* source) -> int { return static_cast<Source*>(source)->rest.empty(); },
};

Picture decode_with_stb(std::string_view bytes) {
  Source source{bytes};
  int width = 0;
  int height = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> rgb(
      stbi_load_from_callbacks(&callbacks, &source, &width, &height, nullptr, 3), stbi_image_free);
  if (source.ran_out || rgb == nullptr) {
    throw std::runtime_error(source.ran_out ? "the file is truncated" : stbi_failure_reason());
  }
  const Extent extent{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
  return {extent, {rgb.get(), rgb.get() + 3 * extent.pixels()}};
}

}  // namespace

Picture read_picture(const std::filesystem::path& path) {
  return decode_picture(read_input(path), path);
}

Picture decode_picture(std::string_view bytes, const std::string& name) {
  try {
    return is_run_length_bmp(bytes) ? decode_run_length_bmp(bytes) : decode_with_stb(bytes);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("cannot read " + name + " as PNG or BMP: " + error.what());
  }
}

}  // namespace weft
