#include "compiler/analysis/shape.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/Support/raw_ostream.h>

namespace weft {

using namespace llvm;

Shape Shape::varying(bool per_row) {
  Shape shape;
  shape.kind_ = Kind::varying;
  shape.per_row_ = per_row;
  return shape;
}

Shape Shape::regular(Offsets offsets, bool per_row) {
  Shape shape;
  shape.kind_ = Kind::regular;
  shape.per_row_ = per_row;
  if (any_of(offsets, [](std::int64_t offset) { return offset != 0; })) {
    shape.offsets_ = std::move(offsets);
  }
  return shape;
}

Shape Shape::constant(const APInt& value) {
  return uniform().with_known_bits(KnownBits::makeConstant(value));
}

Shape Shape::counting(unsigned lanes) {
  const auto ids = seq<std::int64_t>(0, lanes);
  Shape shape = regular(Offsets(ids.begin(), ids.end()), false);
  shape.known_count_ = Log2_32(lanes);
  return shape;
}

std::optional<std::int64_t> Shape::stride() const {
  if (!is_regular()) return std::nullopt;
  const std::uint64_t step = offset(1);
  for (auto [lane, offset] : enumerate(offsets_)) {
    if (static_cast<std::uint64_t>(offset) != lane * step) return std::nullopt;
  }
  return step;
}

KnownBits Shape::known_bits(unsigned width) const {
  const APInt mask = APInt::getLowBitsSet(width, std::min(width, known_count_));
  KnownBits bits(width);
  bits.One = APInt(64, known_low_).zextOrTrunc(width) & mask;
  bits.Zero = ~bits.One & mask;
  return bits;
}

Shape Shape::with_known_bits(const KnownBits& bits) && {
  if (is_regular() && !bits.hasConflict()) {
    known_count_ = std::min(64U, (bits.Zero | bits.One).countr_one());
    known_low_ =
        bits.One.zextOrTrunc(64).getZExtValue() & maskTrailingOnes<std::uint64_t>(known_count_);
  }
  return std::move(*this);
}

Shape Shape::join(const Shape& other) const {
  if (!is_known()) return other;
  if (!other.is_known()) return *this;
  const bool per_row = per_row_ || other.per_row_;
  if (is_varying() || other.is_varying() || offsets_ != other.offsets_) return varying(per_row);
  return regular(offsets_, per_row)
      .with_known_bits(known_bits(64).intersectWith(other.known_bits(64)));
}

raw_ostream& operator<<(raw_ostream& stream, const Shape& shape) {
  if (!shape.is_regular()) {
    stream << "varying";
  } else if (shape.is_uniform_in_row()) {
    stream << "uniform";
  } else if (const auto stride = shape.stride()) {
    stream << "stride " << *stride;
  } else {
    stream << "offsets ";
    interleaveComma(shape.offsets(), stream);
  }
  return stream << (shape.per_row() ? " in each row" : "");
}

}  // namespace weft
