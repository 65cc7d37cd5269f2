// Bounds, pitches and overlap.
#include "api/regions.hpp"

#include <bit>
#include <string>

#include "support/error.hpp"

namespace weft {
namespace {

std::uint64_t multiply_add(std::uint64_t factor, std::uint64_t other, std::uint64_t addend = 0) {
  std::uint64_t result = 0;
  const bool overflows = __builtin_mul_overflow(factor, other, &result) ||
                         __builtin_add_overflow(result, addend, &result);
  require(!overflows, CL_INVALID_VALUE, "a size or an offset does not fit in 64 bits");
  return result;
}

/// A block's rows, which ascend.
class Rows {
 public:
  Rows(const Memory& memory, const Block& block)
      : block_(block), first_(memory.in_storage().begin + block.offset) {}

  bool has_ended() const { return index_ == block_.extent[1] * block_.extent[2]; }
  void advance() { ++index_; }

  ByteRange current() const {
    const std::uint64_t begin = first_ + index_ / block_.extent[1] * block_.slice_pitch +
                                index_ % block_.extent[1] * block_.row_pitch;
    return {begin, begin + block_.extent[0]};
  }

 private:
  const Block& block_;
  std::uint64_t first_;
  std::uint64_t index_ = 0;
};

void require_apart(const Memory& one, const Block& in_one, const Memory& other,
                   const Block& in_other) {
  if (&one.storage() != &other.storage() ||
      !one.in_storage(in_one.spanned()).overlaps(other.in_storage(in_other.spanned()))) {
    return;
  }
  Rows left(one, in_one);
  Rows right(other, in_other);
  while (!left.has_ended() && !right.has_ended()) {
    require(!left.current().overlaps(right.current()), CL_MEM_COPY_OVERLAP,
            "the source and the destination overlap");
    (left.current().begin < right.current().begin ? left : right).advance();
  }
}

}  // namespace

Extent read_triple(const size_t* triple) {
  require(triple != nullptr, CL_INVALID_VALUE, "an origin or a region is null");
  return {triple[0], triple[1], triple[2]};
}

Extent read_region(const size_t* region) {
  const Extent extent = read_triple(region);
  require(extent[0] > 0 && extent[1] > 0 && extent[2] > 0, CL_INVALID_VALUE,
          "the region must be at least 1 in all three dimensions");
  return extent;
}

ByteRange checked_range(const Memory& buffer, std::uint64_t offset, std::uint64_t size) {
  if (size > buffer.size() || offset > buffer.size() - size) {
    fail(CL_INVALID_VALUE, std::to_string(size) + " bytes at offset " + std::to_string(offset) +
                               " do not fit in a buffer of " + std::to_string(buffer.size()));
  }
  return {offset, offset + size};
}

Block Block::in_rows(const Extent& origin, const Extent& extent, std::uint64_t row_pitch,
                     std::uint64_t slice_pitch) {
  row_pitch = row_pitch != 0 ? row_pitch : extent[0];
  const std::uint64_t slice_bytes = multiply_add(extent[1], row_pitch);
  slice_pitch = slice_pitch != 0 ? slice_pitch : slice_bytes;
  require(row_pitch >= extent[0], CL_INVALID_VALUE, "a row pitch is less than the region's width");
  require(slice_pitch >= slice_bytes, CL_INVALID_VALUE,
          "a slice pitch is less than the region's rows");
  const std::uint64_t in_slice = multiply_add(origin[1], row_pitch, origin[0]);
  return {multiply_add(origin[2], slice_pitch, in_slice), extent, row_pitch, slice_pitch};
}

Block Block::in_image(const Memory& image, const Extent& origin, const Extent& region) {
  const ImageLayout& layout = image.image();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint64_t side = layout.texels[axis];
    require(region[axis] <= side && origin[axis] <= side - region[axis], CL_INVALID_VALUE,
            "the region does not lie within the image");
  }
  return in_rows({origin[0] * layout.texel_bytes, origin[1], origin[2]},
                 {region[0] * layout.texel_bytes, region[1], region[2]}, layout.row_pitch,
                 layout.slice_pitch);
}

ByteRange Block::spanned() const {
  const std::uint64_t in_last_slice = multiply_add(extent[1] - 1, row_pitch, extent[0]);
  const std::uint64_t size = multiply_add(extent[2] - 1, slice_pitch, in_last_slice);
  return {offset, multiply_add(size, 1, offset)};
}

Endpoint Block::in(const Queue& queue, Memory& memory) const {
  checked_range(memory, offset, spanned().size());
  return Endpoint::in(queue, memory, offset, row_pitch, slice_pitch);
}

Endpoint Block::at(const Queue& queue, const void* pointer) const {
  require(pointer != nullptr, CL_INVALID_VALUE, "the host pointer is null");
  return Endpoint::at(queue, pointer_to(address_of(pointer) + spanned().begin), row_pitch,
                      slice_pitch);
}

std::unique_ptr<Work> copy_between(const Queue& queue, Memory& to, const Block& written,
                                   Memory& from, const Block& read) {
  Endpoint destination = written.in(queue, to);
  Endpoint source = read.in(queue, from);
  require_apart(to, written, from, read);
  return copy_work(std::move(destination), std::move(source), read.extent);
}

std::span<const std::byte> checked_pattern(const void* pattern, std::size_t pattern_size,
                                           std::uint64_t offset, std::uint64_t size) {
  require(pattern != nullptr, CL_INVALID_VALUE, "the pattern is null");
  require(std::has_single_bit(pattern_size) && pattern_size <= max_alignment, CL_INVALID_VALUE,
          "a pattern has 1, 2, 4, 8, 16, 32, 64 or 128 bytes");
  require(offset % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
          "the start and the size must be multiples of the pattern's size");
  return {static_cast<const std::byte*>(pattern), pattern_size};
}

}  // namespace weft
