// The pixels are a list of two-byte commands, from the bottom row up. A count and a value make a
// run. A count of zero is followed by a code, or by the length of a list of plain pixels.
#include "common/run_length_bmp.hpp"

#include <cstdint>
#include <stdexcept>
#include <utility>

namespace weft {
namespace {

/// Where the headers' 32-bit fields lie.
enum class Field : std::uint8_t {
  pixels_start = 10,
  header_bytes = 14,
  width = 18,
  height = 22,
  compression = 30,
};

constexpr std::size_t file_header_bytes = 14;
constexpr std::size_t least_header_bytes = 40;
constexpr std::uint32_t runs_of_8_bits = 1;
constexpr std::uint32_t runs_of_4_bits = 2;

constexpr unsigned end_of_row = 0;
constexpr unsigned end_of_picture = 1;
constexpr unsigned move_ahead = 2;

/// A few bytes can describe a picture of any size, so the file's length is no bound.
constexpr std::size_t most_pixels = std::size_t{1} << 28;

std::string_view take(std::string_view& rest, std::size_t size) {
  if (rest.size() < size) {
    throw std::runtime_error("the file is truncated");
  }
  const std::string_view taken = rest.substr(0, size);
  rest.remove_prefix(size);
  return taken;
}

std::uint8_t take_byte(std::string_view& rest) { return take(rest, 1).front(); }

std::uint32_t read(std::string_view file, Field field) {
  take(file, static_cast<std::size_t>(field));
  std::uint32_t value = 0;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    value |= std::uint32_t{take_byte(file)} << shift;
  }
  return value;
}

class Decoder {
 public:
  explicit Decoder(std::string_view file)
      : rest_(file),
        pixels_in_a_byte_(read(file, Field::compression) == runs_of_4_bits ? 2 : 1),
        picture_{{read(file, Field::width), read(file, Field::height)}} {
    const Extent extent = picture_.extent;
    if (extent.pixels() == 0 || extent.pixels() > most_pixels) {
      throw std::runtime_error("its size, " + extent.text() + ", is not from 1 to 2^28 pixels");
    }
    palette_ = take(rest_, read(file, Field::pixels_start));
    take(palette_, file_header_bytes + read(file, Field::header_bytes));

    // Pixels that the commands pass over have the first colour.
    picture_.rgb.resize(3 * extent.pixels());
    for (std::size_t pixel = 0; pixel < extent.pixels(); ++pixel) {
      paint(pixel, 0);
    }
  }

  Picture decode() && {
    while (y_ < picture_.extent.height) {
      const unsigned count = take_byte(rest_);
      const unsigned value = take_byte(rest_);
      if (count > 0) {
        put_run(count, value);
      } else if (value == end_of_picture) {
        break;
      } else if (value == end_of_row) {
        x_ = 0;
        ++y_;
      } else if (value == move_ahead) {
        x_ += take_byte(rest_);
        y_ += take_byte(rest_);
      } else {
        put_list(value);
      }
    }
    return std::move(picture_);
  }

 private:
  void put_run(unsigned count, std::uint8_t byte) {
    for (unsigned index = 0; index < count; ++index) {
      put(index, byte);
    }
  }

  void put_list(unsigned count) {
    const unsigned size = (count + pixels_in_a_byte_ - 1) / pixels_in_a_byte_;
    const std::string_view bytes = take(rest_, size + size % 2);
    for (unsigned index = 0; index < count; ++index) {
      put(index, bytes[index / pixels_in_a_byte_]);
    }
  }

  /// Draws the pixel that has this index in its run or list, and is held in this byte.
  void put(unsigned index, std::uint8_t byte) {
    const unsigned half = index % 2 == 0 ? byte >> 4 : byte & 15;
    const auto [width, height] = picture_.extent;
    // Some editors encode the padding at the end of a row too.
    if (x_ < width) {
      paint((height - 1 - y_) * width + x_, pixels_in_a_byte_ == 2 ? half : byte);
    }
    ++x_;
  }

  void paint(std::size_t pixel, std::size_t colour) {
    if (4 * colour + 4 > palette_.size()) {
      throw std::runtime_error("it uses a colour that its palette lacks");
    }
    for (std::size_t channel = 0; channel < 3; ++channel) {
      picture_.rgb[3 * pixel + channel] = palette_[4 * colour + 2 - channel];
    }
  }

  std::string_view rest_;
  unsigned pixels_in_a_byte_;
  Picture picture_;
  /// Blue, green, red and a spare byte for each colour.
  std::string_view palette_;
  std::size_t x_ = 0;
  std::size_t y_ = 0;
};

}  // namespace

bool is_run_length_bmp(std::string_view file) {
  if (!file.starts_with("BM") || file.size() < file_header_bytes + least_header_bytes ||
      read(file, Field::header_bytes) < least_header_bytes) {
    return false;
  }
  const std::uint32_t compression = read(file, Field::compression);
  return compression == runs_of_8_bits || compression == runs_of_4_bits;
}

Picture decode_run_length_bmp(std::string_view file) { return Decoder(file).decode(); }

}  // namespace weft
