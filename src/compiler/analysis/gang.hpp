// The work-items that run together, and the processor that they run on.
#pragma once

namespace weft {

/// A block of work-items: `rows` rows of `vectors` vectors of `width` lanes. Each vector is a
/// *part*. Several parts hide the latency of long chains, and rows share the loads that do not
/// depend on the row. All three are powers of two.
struct Gang {
  unsigned width = 1;
  unsigned vectors = 1;
  unsigned rows = 1;

  unsigned lanes() const { return width * vectors; }
  unsigned parts() const { return vectors * rows; }
  unsigned size() const { return lanes() * rows; }

  bool operator==(const Gang&) const = default;
};

/// What an instruction set does well.
struct VectorUnit {
  unsigned bits = 128;
  unsigned registers = 16;
  bool mask_registers = false;  ///< Any load or store may be masked at no cost, and scatters exist.
  bool masked_words = false;    ///< Loads and stores of 4 and 8 bytes may be masked.
  bool gathers = false;
  bool fast_gathers = false;  ///< Faster than a load for each lane.

  unsigned lanes() const { return bits / 32; }
};

}  // namespace weft
