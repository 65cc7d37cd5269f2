// The tables of channel orders and channel types.
#include "runtime/image_format.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>

namespace weft {
namespace {

enum class Encoding : std::uint8_t { unorm, snorm, signed_integer, unsigned_integer, real, packed };

struct ChannelType {
  cl_channel_type name;
  std::uint32_t bytes;  ///< Of a channel; of the whole texel if it is packed.
  Encoding encoding;
};

constexpr ChannelType channel_types[] = {
    {CL_UNORM_INT8, 1, Encoding::unorm},
    {CL_UNORM_INT16, 2, Encoding::unorm},
    {CL_SNORM_INT8, 1, Encoding::snorm},
    {CL_SNORM_INT16, 2, Encoding::snorm},
    {CL_SIGNED_INT8, 1, Encoding::signed_integer},
    {CL_SIGNED_INT16, 2, Encoding::signed_integer},
    {CL_SIGNED_INT32, 4, Encoding::signed_integer},
    {CL_UNSIGNED_INT8, 1, Encoding::unsigned_integer},
    {CL_UNSIGNED_INT16, 2, Encoding::unsigned_integer},
    {CL_UNSIGNED_INT32, 4, Encoding::unsigned_integer},
    {CL_HALF_FLOAT, 2, Encoding::real},
    {CL_FLOAT, 4, Encoding::real},
    {CL_UNORM_SHORT_565, 2, Encoding::packed},
    {CL_UNORM_SHORT_555, 2, Encoding::packed},
    {CL_UNORM_INT_101010, 4, Encoding::packed},
    {CL_UNORM_INT_101010_2, 4, Encoding::packed},
};

/// The channel types with which the devices support an order.
enum class Takes : std::uint8_t { unpacked, packed, bytes, fractions, depths, srgb };

struct ChannelOrder {
  cl_channel_order name;
  std::string_view channels;  ///< The colour's components, as they lie in memory.
  Takes takes;
  bool supported = true;
};

constexpr ChannelOrder channel_orders[] = {
    {CL_R, "r", Takes::unpacked},
    {CL_A, "a", Takes::unpacked},
    {CL_RG, "rg", Takes::unpacked},
    {CL_RA, "ra", Takes::unpacked},
    {CL_RGBA, "rgba", Takes::unpacked},
    {CL_BGRA, "bgra", Takes::bytes},
    {CL_ARGB, "argb", Takes::bytes},
    {CL_ABGR, "abgr", Takes::bytes},
    {CL_RGB, "rgb", Takes::packed},
    {CL_INTENSITY, "r", Takes::fractions},
    {CL_LUMINANCE, "r", Takes::fractions},
    {CL_DEPTH, "r", Takes::depths},
    {CL_sRGBA, "rgba", Takes::srgb},
    {CL_sBGRA, "bgra", Takes::srgb},
    {CL_Rx, "rx", Takes::unpacked, false},
    {CL_RGx, "rgx", Takes::unpacked, false},
    {CL_RGBx, "rgbx", Takes::packed, false},
    {CL_sRGB, "rgb", Takes::srgb, false},
    {CL_sRGBx, "rgbx", Takes::srgb, false},
};

template <class Row, std::size_t count>
const Row* find_row(const Row (&rows)[count], cl_uint name) {
  const Row* const row = std::ranges::find(rows, name, &Row::name);
  return row == std::end(rows) ? nullptr : row;
}

bool takes(const ChannelOrder& order, const ChannelType& type) {
  switch (order.takes) {
    case Takes::unpacked: return type.encoding != Encoding::packed;
    case Takes::packed: return type.encoding == Encoding::packed;
    case Takes::bytes: return type.bytes == 1;
    case Takes::fractions:
      return type.encoding == Encoding::unorm || type.encoding == Encoding::snorm ||
             type.encoding == Encoding::real;
    case Takes::depths: return type.name == CL_UNORM_INT16 || type.name == CL_FLOAT;
    case Takes::srgb: return type.name == CL_UNORM_INT8;
  }
  return false;
}

/// Rounds to the nearest even integer, whatever rounding mode the application has set.
std::int64_t round_to_even(double value) {
  return static_cast<std::int64_t>(value - std::remainder(value, 1.0));
}

std::int64_t normalize(float value, double lowest, std::int64_t scale) {
  if (std::isnan(value)) {
    return 0;
  }
  const auto scaled = static_cast<float>(std::clamp<double>(value, lowest, 1) * scale);
  return round_to_even(scaled);
}

float to_srgb(float linear) {
  return linear <= 0.0031308F ? linear * 12.92F
                              : static_cast<float>(1.055 * std::pow(linear, 1 / 2.4) - 0.055);
}

/// `component` holds the bits of a float, an int or a uint, as the type demands.
std::int64_t encode_channel(const ChannelType& type, std::uint32_t component) {
  const auto real = std::bit_cast<float>(component);
  const std::int64_t highest = (std::int64_t{1} << (8 * type.bytes)) - 1;
  switch (type.encoding) {
    case Encoding::unorm: return normalize(real, 0, highest);
    case Encoding::snorm: return normalize(real, -1, highest / 2);
    case Encoding::unsigned_integer: return std::min<std::int64_t>(component, highest);
    case Encoding::signed_integer:
      return std::clamp<std::int64_t>(static_cast<std::int32_t>(component), -highest / 2 - 1,
                                      highest / 2);
    default: return type.bytes == 2 ? cl_half_from_float(real, CL_HALF_RTE) : component;
  }
}

/// Red takes the highest bits, and blue the lowest.
std::uint32_t encode_packed(const ChannelType& type, const void* colour) {
  std::array<float, 3> components{};
  std::memcpy(components.data(), colour, sizeof components);
  const unsigned bits = type.bytes == 4 ? 10 : 5;
  const std::array widths{bits, type.name == CL_UNORM_SHORT_565 ? 6 : bits, bits};

  std::uint32_t packed = 0;
  for (std::size_t index = 0; index < widths.size(); ++index) {
    packed = packed << widths[index] | normalize(components[index], 0, (1 << widths[index]) - 1);
  }
  return packed;
}

}  // namespace

std::uint32_t texel_size(const cl_image_format& format) {
  const ChannelOrder* const order = find_row(channel_orders, format.image_channel_order);
  const ChannelType* const type = find_row(channel_types, format.image_channel_data_type);
  if (order == nullptr || type == nullptr) {
    return 0;
  }
  if (type->encoding == Encoding::packed) {
    const bool fits = type->name == CL_UNORM_INT_101010_2 ? order->name == CL_RGBA
                                                          : order->takes == Takes::packed;
    return fits ? type->bytes : 0;
  }
  const std::uint32_t bytes = type->bytes * order->channels.size();
  return std::has_single_bit(bytes) ? bytes : 0;
}

bool is_supported(const cl_image_format& format, cl_mem_object_type type, cl_mem_flags flags) {
  if (texel_size(format) == 0) {
    return false;
  }
  const ChannelOrder& order = *find_row(channel_orders, format.image_channel_order);
  if (!takes(order, *find_row(channel_types, format.image_channel_data_type))) {
    return false;
  }
  if (order.takes == Takes::depths) {
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  }
  if (order.takes == Takes::srgb && (flags & (CL_MEM_WRITE_ONLY | CL_MEM_KERNEL_READ_AND_WRITE))) {
    return false;  // That would be cl_khr_srgb_image_writes.
  }
  return order.supported;
}

std::vector<cl_image_format> supported_formats(cl_mem_object_type type, cl_mem_flags flags) {
  std::vector<cl_image_format> formats;
  for (const ChannelOrder& order : channel_orders) {
    for (const ChannelType& channel : channel_types) {
      if (const cl_image_format format{order.name, channel.name};
          is_supported(format, type, flags)) {
        formats.push_back(format);
      }
    }
  }
  return formats;
}

std::array<std::byte, 16> encode_texel(const cl_image_format& format, const void* colour) {
  const ChannelOrder& order = *find_row(channel_orders, format.image_channel_order);
  const ChannelType& type = *find_row(channel_types, format.image_channel_data_type);

  std::array<std::byte, 16> texel{};
  if (type.encoding == Encoding::packed) {
    const std::uint32_t packed = encode_packed(type, colour);
    std::memcpy(texel.data(), &packed, type.bytes);
    return texel;
  }

  std::byte* next = texel.data();
  for (const char channel : order.channels) {
    const std::size_t index = std::string_view("rgba").find(channel);
    std::uint32_t component = 0;
    std::memcpy(&component, static_cast<const std::byte*>(colour) + 4 * index, 4);
    if (order.takes == Takes::srgb && channel != 'a') {
      component = std::bit_cast<std::uint32_t>(to_srgb(std::bit_cast<float>(component)));
    }
    const std::int64_t value = encode_channel(type, component);
    std::memcpy(next, &value, type.bytes);
    next += type.bytes;
  }
  return texel;
}

}  // namespace weft
