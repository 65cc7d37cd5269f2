// Checks the parts of buffers and images that commands name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/transfers.hpp"

namespace weft {

/// Three numbers of the application's. Throws if the pointer is null.
Extent read_triple(const size_t* triple);

/// The same for a region, which must not be empty.
Extent read_region(const size_t* region);

/// `size` bytes of `buffer`, from `offset` on.
ByteRange checked_range(const Memory& buffer, std::uint64_t offset, std::uint64_t size);

/// A block of rows within something larger.
struct Block {
  /// At `origin`, in bytes, rows and slices. A pitch of zero means that the rows or slices touch.
  static Block in_rows(const Extent& origin, const Extent& extent, std::uint64_t row_pitch,
                       std::uint64_t slice_pitch);

  /// At `origin`, in texels. Checks that `region` lies within the image.
  static Block in_image(const Memory& image, const Extent& origin, const Extent& region);

  /// Checks that it lies within `memory`.
  Endpoint in(const Queue& queue, Memory& memory) const;
  Endpoint at(const Queue& queue, const void* pointer) const;

  /// From its first byte to its last.
  ByteRange spanned() const;

  std::uint64_t offset = 0;
  Extent extent{};
  std::uint64_t row_pitch = 0;
  std::uint64_t slice_pitch = 0;
};

/// Throws CL_MEM_COPY_OVERLAP if the blocks share a byte, whichever views of it they are in.
std::unique_ptr<Work> copy_between(const Queue& queue, Memory& to, const Block& written,
                                   Memory& from, const Block& read);

/// Checks a fill's pattern, and that `offset` and `size` are multiples of it.
std::span<const std::byte> checked_pattern(const void* pattern, std::size_t pattern_size,
                                           std::uint64_t offset, std::uint64_t size);

}  // namespace weft
