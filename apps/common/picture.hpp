// Reading and writing pictures.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/files.hpp"

namespace weft {

/// The longest side that libpng's readers accept by default.
constexpr std::uint32_t longest_side = 1'000'000;

struct Extent {
  std::uint32_t width = 0;
  std::uint32_t height = 0;

  std::size_t pixels() const { return std::size_t{width} * height; }
  std::string text() const { return std::to_string(width) + "x" + std::to_string(height); }
  bool operator==(const Extent&) const = default;
};

/// "640x480", or "512" for a square.
Extent parse_extent(const std::string& text);

/// Red, green and blue bytes, top row first.
struct Picture {
  Extent extent;
  std::vector<std::uint8_t> rgb;
};

/// Reads a PNG or BMP of any depth, with or without a palette. Alpha is dropped.
Picture read_picture(const std::filesystem::path& path);
/// The same, from memory. The name is for messages.
Picture decode_picture(std::string_view bytes, const std::string& name);
void write_picture(const std::string& name, const Picture& picture);

/// Writes a picture a few rows at a time, so that it never has to be in memory at once.
class PictureWriter {
 public:
  class Encoder;

  /// The name's extension gives the format: .png, .bmp, or .pgm, .ppm or .pnm. Without one, as for
  /// "-", it is PGM for 1 channel and PPM for 3.
  PictureWriter(const std::string& name, Extent extent, int channels);
  ~PictureWriter();

  /// Takes whole rows, from the top down.
  void write(std::span<const std::uint8_t> rows);
  void commit();

 private:
  OutputFile file_;
  std::size_t row_bytes_;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace weft
