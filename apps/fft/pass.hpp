// A pass is one kernel: one trip of the data through global memory.
//
// A transform whose length is L1 x L2 x ... takes a pass for each factor, in Stockham's order, so
// no pass only sorts. A pass sees each array as a matrix of L rows, and transforms its columns.
// A work-group takes a *tile* of neighbouring columns through *stages*, one for each radix.
// The first stage reads global memory and the last writes it; between them the tile stays in local
// memory, where each butterfly writes over what it read.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "fft/problem.hpp"
#include "fft/roots.hpp"

namespace weft::fft {

/// Data shaped [arrays][length][stride], to be transformed along the middle.
struct Axis {
  std::size_t arrays = 1;
  std::size_t length = 1;
  std::size_t stride = 1;
};

struct Pass {
  Axis axis;
  /// The product of the earlier passes' lengths.
  std::size_t done = 1;
  std::size_t length = 1;
  std::vector<std::size_t> radices;

  std::size_t tile_columns = 1;
  std::size_t group_width = 1;
  std::size_t group_height = 1;
  /// A pitch in local memory that is a multiple of the period is padded, to spread accesses over
  /// a GPU's banks or a CPU's cache sets.
  std::size_t padding_period = 1;
  std::size_t padding = 0;

  /// With a single column, this is the only pass, and a tile's columns are whole arrays.
  std::size_t columns() const { return axis.length / length * axis.stride; }
  /// The distance in the output between the values of one column.
  std::size_t output_stride() const { return done * axis.stride; }
  std::size_t tiles_in_an_array() const { return (columns() + tile_columns - 1) / tile_columns; }
  std::size_t groups() const;
};

/// Whether every prime factor has a butterfly.
bool has_radices_for(std::size_t length);

/// The fewest passes whose tiles fit the device. Requires has_radices_for(axis.length).
std::vector<Pass> plan_passes(const Axis& axis, Precision precision, const Tuning& tuning);

std::string pass_source(const Pass& pass, const std::string& name);
/// The twiddle factors, in the order that the source reads them.
Table pass_table(const Pass& pass);

}  // namespace weft::fft
