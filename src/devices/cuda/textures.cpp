#include "devices/cuda/textures.hpp"

#include <optional>
#include <tuple>
#include <utility>

#include "contract/opencl.hpp"
#include "devices/cuda/driver.hpp"

namespace weft::cuda {
namespace {

// The limits of every card from sm_70 on.
constexpr std::uint64_t base_alignment = 512;
constexpr std::uint64_t max_pitch = (1 << 21) - Textures::pitch_alignment;
constexpr std::uint32_t max_side = 65000;

/// By OpenCL's addressing modes: none, clamp to edge, clamp, repeat and mirrored repeat.
constexpr AddressMode address_modes[] = {AddressMode::clamp, AddressMode::clamp,
                                         AddressMode::border, AddressMode::wrap,
                                         AddressMode::mirror};

std::optional<TexelFormat> format_of(cl_channel_type type) {
  switch (type) {
    case CL_UNORM_INT8: return TexelFormat::unsigned8;
    case CL_UNORM_INT16: return TexelFormat::unsigned16;
    case CL_SNORM_INT8: return TexelFormat::signed8;
    case CL_SNORM_INT16: return TexelFormat::signed16;
    case CL_HALF_FLOAT: return TexelFormat::half;
    case CL_FLOAT: return TexelFormat::single;
    default: return std::nullopt;
  }
}

/// Zero for an order that is left to the software sampler.
unsigned channels_of(cl_channel_order order) {
  switch (order) {
    case CL_R: return 1;
    case CL_RG: return 2;
    case CL_RGBA:
    case CL_BGRA: return 4;
    default: return 0;
  }
}

auto identity_of(const ImageDescriptor& image) {
  return std::tie(image.data, image.channel_order, image.channel_type, image.width, image.height,
                  image.row_pitch);
}

}  // namespace

bool Textures::suit(const ImageDescriptor& image) {
  const bool is_2d = image.height > 1 && image.depth == 1 && image.array_size == 1;
  return is_2d && format_of(image.channel_type) && channels_of(image.channel_order) != 0 &&
         image.width <= max_side && image.height <= max_side && image.row_pitch <= max_pitch &&
         image.row_pitch % pitch_alignment == 0 && image.data % base_alignment == 0;
}

// Delegating makes the destructor run if a later texture fails.
Textures::Textures(const ImageDescriptor& image) : Textures() {
  image_ = image;
  const PitchedResource resource{.address = image.data,
                                 .format = format_of(image.channel_type).value_or(TexelFormat{}),
                                 .channels = channels_of(image.channel_order),
                                 .width = image.width,
                                 .height = image.height,
                                 .pitch = image.row_pitch};
  for (std::size_t sampler = 0; sampler < table_.size(); ++sampler) {
    const AddressMode mode = address_modes[sampler / 2];
    const Sampling sampling{.address_modes = {mode, mode, mode},
                            .flags = sampler % 2 == 1 ? normalized_coordinates : 0};
    check(driver().create_texture(&table_[sampler], &resource, &sampling, nullptr),
          "make a texture");
  }
}

Textures::Textures(Textures&& other) noexcept
    : image_(other.image_), table_(std::exchange(other.table_, {})) {}

Textures::~Textures() {
  for (const TextureHandle texture : table_) {
    if (texture != 0) driver().destroy_texture(texture);
  }
}

bool Textures::show(const ImageDescriptor& image) const {
  return identity_of(image) == identity_of(image_);
}

}  // namespace weft::cuda
