#include "devices/cuda/rows.hpp"

#include <algorithm>
#include <cstring>

#include "devices/cuda/driver.hpp"
#include "runtime/storage.hpp"

namespace weft::cuda {
namespace {

/// The copy engines take no larger pitch.
constexpr std::uint64_t max_pitch = INT32_MAX;

void copy_slice(const Place& to, const Place& from, const Extent& extent, StreamHandle stream) {
  const auto [width, height, depth] = extent;
  if (height > 1 && std::max(to.row_pitch, from.row_pitch) <= max_pitch) {
    const Copy2D copy{.from = {.address = from.address, .pitch = from.row_pitch},
                      .to = {.address = to.address, .pitch = to.row_pitch},
                      .width = width,
                      .height = height};
    // Within a card, the driver is free to refuse pitches that it did not choose itself.
    if (const Result result = driver().copy_2d(&copy, stream); result != Result::invalid_value) {
      return check(result, "copy memory");
    }
  }
  for (std::uint64_t row = 0; row < height; ++row) {
    check(driver().copy(advance(to, {0, row, 0}).address, advance(from, {0, row, 0}).address, width,
                        stream),
          "copy memory");
  }
}

/// Spreads the `filled` corner of a block over all of it, doubling it in one dimension at a time.
template <class Copy>
void spread(const Place& place, Extent filled, const Extent& extent, Copy copy) {
  for (std::size_t dimension = 0; dimension < extent.size(); ++dimension) {
    while (filled[dimension] < extent[dimension]) {
      Extent offset{};
      offset[dimension] = filled[dimension];
      Extent part = filled;
      part[dimension] = std::min(filled[dimension], extent[dimension] - filled[dimension]);
      copy(Transfer{advance(place, offset), place, part});
      filled[dimension] += part[dimension];
    }
  }
}

bool repeats_every(std::span<const std::byte> pattern, std::size_t period) {
  return pattern.size() >= period &&
         std::equal(pattern.begin() + period, pattern.end(), pattern.begin());
}

/// Fills all of a row or else its first pattern, and returns how many bytes that was.
std::uint64_t start_row(Address row, std::span<const std::byte> pattern, std::uint64_t width,
                        StreamHandle stream) {
  if (repeats_every(pattern, 1)) {
    check(driver().set_bytes(row, std::to_integer<unsigned char>(pattern[0]), width, stream),
          "fill memory");
    return width;
  }
  if (unsigned word = 0; repeats_every(pattern, sizeof word) && row % sizeof word == 0) {
    std::memcpy(&word, pattern.data(), sizeof word);
    check(driver().set_words(row, word, width / sizeof word, stream), "fill memory");
    return width;
  }
  // The driver has read so small a source by the time that it returns.
  check(driver().copy(row, address_of(pattern.data()), pattern.size(), stream), "fill memory");
  return pattern.size();
}

}  // namespace

Transfer merge_rows(Transfer transfer) {
  auto& [to, from, extent] = transfer;
  auto& [width, height, depth] = extent;
  for (int round = 0; round < 2; ++round) {
    if (height == 1 || (to.row_pitch == width && from.row_pitch == width)) {
      extent = {width * height, depth, 1};
      to.row_pitch = to.slice_pitch;
      from.row_pitch = from.slice_pitch;
    }
  }
  if (to.slice_pitch == to.row_pitch * height && from.slice_pitch == from.row_pitch * height) {
    extent = {width, height * depth, 1};
  }
  return transfer;
}

Place advance(Place place, const Extent& offset) {
  place.address += offset[0] + offset[1] * place.row_pitch + offset[2] * place.slice_pitch;
  return place;
}

void copy_on_device(const Transfer& transfer, StreamHandle stream) {
  const auto [to, from, extent] = merge_rows(transfer);
  for (std::uint64_t slice = 0; slice < extent[2]; ++slice) {
    copy_slice(advance(to, {0, 0, slice}), advance(from, {0, 0, slice}), extent, stream);
  }
}

void fill_on_device(const Place& to, std::span<const std::byte> pattern, const Extent& extent,
                    StreamHandle stream) {
  const Transfer merged = merge_rows({to, to, extent});
  const std::uint64_t filled = start_row(to.address, pattern, merged.extent[0], stream);
  spread(merged.to, {filled, 1, 1}, merged.extent,
         [&](const Transfer& part) { copy_on_device(part, stream); });
}

void copy_on_host(const Transfer& transfer) {
  const auto [to, from, extent] = merge_rows(transfer);
  weft::copy_on_host(to, from, extent);
}

void fill_on_host(const Place& to, std::span<const std::byte> pattern, const Extent& extent) {
  std::memcpy(pointer_to(to.address), pattern.data(), pattern.size());
  spread(to, {pattern.size(), 1, 1}, extent, copy_on_host);
}

}  // namespace weft::cuda
