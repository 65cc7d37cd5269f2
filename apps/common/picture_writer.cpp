// The encoders: Netpbm, BMP and PNG.
#include <png.h>

#include <limits>
#include <stdexcept>

#include "common/command_line.hpp"
#include "common/picture.hpp"

namespace weft {

using Row = std::span<const std::uint8_t>;

class PictureWriter::Encoder {
 public:
  virtual ~Encoder() = default;
  virtual void write(Row row) = 0;
  virtual void finish() {}
};

namespace {

class NetpbmEncoder : public PictureWriter::Encoder {
 public:
  NetpbmEncoder(OutputFile& file, Extent extent, int channels) : file_(file) {
    file.write((channels == 1 ? "P5\n" : "P6\n") + std::to_string(extent.width) + " " +
               std::to_string(extent.height) + "\n255\n");
  }

  void write(Row row) override { file_.write(row.data(), row.size()); }

 private:
  OutputFile& file_;
};

class BmpEncoder : public PictureWriter::Encoder {
 public:
  BmpEncoder(OutputFile& file, Extent extent, int channels)
      : file_(file), channels_(channels), padded_row_((extent.width * 3 + 3) / 4 * 4) {
    constexpr std::uint32_t header_bytes = 54;
    const std::uint64_t total = header_bytes + padded_row_.size() * extent.height;
    if (total > std::numeric_limits<std::uint32_t>::max()) {
      throw std::runtime_error("a BMP file cannot hold " + extent.text() + " pixels: use PNG");
    }
    const std::uint32_t size = total;
    const std::uint32_t file_header[] = {size, 0, header_bytes};
    const std::uint32_t top_row_first = -extent.height;
    const std::uint32_t one_plane_of_24_bits = 1 | 24 << 16;
    const std::uint32_t picture_header[10] = {
        40, extent.width, top_row_first, one_plane_of_24_bits, 0, size - header_bytes};
    file.write("BM");
    file.write(file_header, sizeof file_header);
    file.write(picture_header, sizeof picture_header);
  }

  void write(Row row) override {
    for (std::size_t x = 0; x < row.size() / channels_; ++x) {
      for (int colour = 0; colour < 3; ++colour) {
        padded_row_[3 * x + 2 - colour] = row[x * channels_ + colour % channels_];
      }
    }
    file_.write(padded_row_.data(), padded_row_.size());
  }

 private:
  OutputFile& file_;
  int channels_;
  std::vector<std::uint8_t> padded_row_;
};

class PngEncoder : public PictureWriter::Encoder {
 public:
  PngEncoder(OutputFile& file, Extent extent, int channels) {
    png_set_write_fn(state_.png, &file, emit, [](png_struct*) {});
    png_set_IHDR(state_.png, state_.info, extent.width, extent.height, 8,
                 channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    // With the defaults, compressing a large picture takes longer than drawing it.
    png_set_compression_level(state_.png, 3);
    png_set_filter(state_.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB | PNG_FILTER_UP);
    png_write_info(state_.png, state_.info);
  }

  void write(Row row) override { png_write_row(state_.png, row.data()); }
  void finish() override { png_write_end(state_.png, nullptr); }

 private:
  static void emit(png_struct* png, png_byte* data, std::size_t size) {
    static_cast<OutputFile*>(png_get_io_ptr(png))->write(data, size);
  }

  static void fail(png_struct*, const char* why) { throw std::runtime_error(why); }

  struct State {
    png_struct* png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
    png_info* info = png_create_info_struct(png);
    ~State() { png_destroy_write_struct(&png, &info); }
  } state_;
};

}  // namespace

Extent parse_extent(const std::string& text) {
  const std::size_t cross = text.find_first_of("xX");
  const std::string width = text.substr(0, cross);
  const std::string height = cross == std::string::npos ? width : text.substr(cross + 1);
  return {static_cast<std::uint32_t>(parse_count(width, 1, longest_side)),
          static_cast<std::uint32_t>(parse_count(height, 1, longest_side))};
}

PictureWriter::PictureWriter(const std::string& name, Extent extent, int channels)
    : file_(name), row_bytes_(std::size_t{extent.width} * channels) {
  file_.refuse_terminal();
  const std::string type = extension_of(name);
  if (type == ".png") {
    encoder_ = std::make_unique<PngEncoder>(file_, extent, channels);
  } else if (type == ".bmp") {
    encoder_ = std::make_unique<BmpEncoder>(file_, extent, channels);
  } else if (type == ".pgm" && channels != 1) {
    throw std::runtime_error(name + ": PGM holds no colour; use .ppm, .png or .bmp");
  } else if (type.empty() || type == ".pgm" || type == ".ppm" || type == ".pnm") {
    encoder_ = std::make_unique<NetpbmEncoder>(file_, extent, channels);
  } else {
    throw std::runtime_error(name + ": unknown format; use .png, .bmp, .pgm or .ppm");
  }
}

PictureWriter::~PictureWriter() = default;

void PictureWriter::write(std::span<const std::uint8_t> rows) {
  for (std::size_t start = 0; start < rows.size(); start += row_bytes_) {
    encoder_->write(rows.subspan(start, row_bytes_));
  }
}

void PictureWriter::commit() {
  encoder_->finish();
  file_.commit();
}

void write_picture(const std::string& name, const Picture& picture) {
  PictureWriter writer(name, picture.extent, 3);
  writer.write(picture.rgb);
  writer.commit();
}

}  // namespace weft
