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

/// Not CL_SNORM_INT8: the hardware filters -128 as it is, where OpenCL first makes it -127.
std::optional<TexelFormat> format_of(cl_channel_type type) {
  switch (type) {
    case CL_UNORM_INT8: return TexelFormat::unsigned8;
    case CL_UNORM_INT16: return TexelFormat::unsigned16;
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

/// A read at a slice's edge touches its neighbour, with a weight of zero. That does no harm unless
/// the neighbour can be infinite or NaN.
bool can_stack_slices(const ImageDescriptor& image) {
  return image.slice_pitch == image.row_pitch * image.height && image.channel_type != CL_FLOAT &&
         image.channel_type != CL_HALF_FLOAT;
}

auto identity_of(const ImageDescriptor& image) {
  return std::tie(image.data, image.channel_order, image.channel_type, image.width, image.height,
                  image.depth, image.row_pitch);
}

}  // namespace

bool Textures::suit(const ImageDescriptor& image) {
  if (image.height == 1 || image.array_size != 1) return false;
  if (image.depth > 1 && !can_stack_slices(image)) return false;
  return format_of(image.channel_type) && channels_of(image.channel_order) != 0 &&
         image.width <= max_side && image.height * image.depth <= max_side &&
         image.row_pitch <= max_pitch && image.row_pitch % pitch_alignment == 0 &&
         image.data % base_alignment == 0;
}

// Delegating makes the destructor run if a later texture fails.
Textures::Textures(const ImageDescriptor& image) : Textures() {
  image_ = image;
  const PitchedResource resource{.address = image.data,
                                 .format = format_of(image.channel_type).value_or(TexelFormat{}),
                                 .channels = channels_of(image.channel_order),
                                 .width = image.width,
                                 .height = std::size_t{image.height} * image.depth,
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
