// Lets the texture units filter an image where it lies, in linear memory. To them, a 3D image is a
// tall 2D one.
//
// builtins/nvptx/texture.cl is the other half: it indexes the table, and reorders channels.
#pragma once

#include <array>

#include "contract/image.hpp"
#include "devices/cuda/driver_api.hpp"

namespace weft::cuda {

/// The hardware binds an image to a sampler, so there is a texture for each filtering sampler.
class Textures {
 public:
  /// Indexed by a sampler's low four bits: twice its addressing mode, plus one if normalised.
  using Table = std::array<TextureHandle, 10>;

  /// The alignment of rows that the texture units need, on every card.
  static constexpr std::uint32_t pitch_alignment = 32;

  /// Whether the hardware can read an image of this format and layout.
  static bool suit(const ImageDescriptor& image);

  explicit Textures(const ImageDescriptor& image);
  Textures(Textures&& other) noexcept;
  Textures& operator=(Textures&&) = delete;
  ~Textures();

  bool show(const ImageDescriptor& image) const;
  const Table& table() const { return table_; }

 private:
  Textures() = default;

  ImageDescriptor image_{};
  Table table_{};
};

}  // namespace weft::cuda
