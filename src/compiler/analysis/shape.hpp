// How a value differs among the work-items of a gang.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/KnownBits.h>

#include <cstdint>
#include <optional>

namespace llvm {
class Instruction;
class raw_ostream;
}  // namespace llvm

namespace weft {

/// A gang is one or more rows of lanes. Within a row, a value is *regular* if lane n holds lane 0's
/// value plus a constant `offset(n)`, modulo its width; otherwise it is *varying*. Uniform and
/// strided values are regular, and so are `id ^ 4` and `id / 2`. One scalar stands for a whole row
/// of a regular value.
class Shape {
 public:
  using Offsets = llvm::SmallVector<std::int64_t, 0>;

  /// Not yet known: the start of an optimistic analysis.
  Shape() = default;

  static Shape uniform(bool per_row = false) { return regular({}, per_row); }
  static Shape varying(bool per_row);
  static Shape regular(Offsets offsets, bool per_row);
  static Shape constant(const llvm::APInt& value);
  /// Counts up through `lanes` lanes from a multiple of `lanes`, which is a power of two.
  static Shape counting(unsigned lanes);

  bool is_known() const { return kind_ != Kind::unknown; }
  bool is_regular() const { return kind_ == Kind::regular; }
  bool is_varying() const { return kind_ == Kind::varying; }
  bool is_uniform_in_row() const { return is_regular() && offsets_.empty(); }
  bool is_uniform() const { return is_uniform_in_row() && !per_row_; }
  /// Whether the rows of the gang may differ from one another.
  bool per_row() const { return per_row_; }

  const Offsets& offsets() const { return offsets_; }
  std::int64_t offset(unsigned lane) const { return offsets_.empty() ? 0 : offsets_[lane]; }
  /// The step from each lane to the next, if the value is regular and all steps are the same.
  std::optional<std::int64_t> stride() const;

  /// The low bits of lane 0 that are known at compile time.
  unsigned known_bit_count() const { return known_count_; }
  std::uint64_t known_low_bits() const { return known_low_; }
  llvm::KnownBits known_bits(unsigned width) const;
  Shape with_known_bits(const llvm::KnownBits& bits) &&;

  /// The shape of a value that is, for the whole gang, either this or `other`.
  Shape join(const Shape& other) const;

  bool operator==(const Shape&) const = default;

 private:
  enum class Kind : std::uint8_t { unknown, regular, varying };

  Kind kind_ = Kind::unknown;
  bool per_row_ = false;
  unsigned known_count_ = 0;
  std::uint64_t known_low_ = 0;
  Offsets offsets_;  ///< Empty if all are zero.
};

llvm::raw_ostream& operator<<(llvm::raw_ostream& stream, const Shape& shape);

/// The shape of an instruction without side effects, given those of its operands. Flags such as
/// `nsw` are not trusted: they say nothing of inactive lanes, and lane 0 may be one.
Shape derive_shape(const llvm::Instruction& instruction, llvm::ArrayRef<const Shape*> operands);

}  // namespace weft
