// Writes a pass as an OpenCL kernel.
//
// A value's place in the tile has one digit for each stage. Stage i transforms along digit i, and
// butterfly j supplies the other digits. The first stage reads j's digits in reverse, which is all
// the sorting that the algorithm needs.
//
// Work-items that are neighbours in x take whatever is adjacent in global memory: either the
// tile's columns, or the butterflies of one column. Indices are written as a part that is the same
// for all of them plus x, so that a CPU's compiler sees whole vectors and not gathers.
#include "common/text.hpp"
#include "fft/pass.hpp"

namespace weft::fft {
namespace {

using std::size_t;
using std::string;

/// A variable of the kernel that is `base + lane`, where lane < lanes and base is a multiple of it.
struct Index {
  const char* name;
  const char* base;
  const char* lane;
  size_t lanes;
  size_t bound;

  /// An expression for `index / weight % radix`.
  string digit(size_t weight, size_t radix) const {
    const string modulo = weight * radix >= bound ? "" : formatted(" %% %zu", radix);
    if (weight > 1) {
      return formatted("%s / %zu", weight % lanes == 0 ? base : name, weight) + modulo;
    }
    if (modulo.empty()) {
      return name;
    }
    return radix % lanes == 0 ? formatted("(%s%s + %s)", base, modulo.c_str(), lane)
                              : name + modulo;
  }
};

/// One digit of a butterfly's index, and how far apart its values lie in the tile.
struct Digit {
  size_t weight;
  size_t radix;
  size_t pitch;
};

class PassWriter {
 public:
  explicit PassWriter(const Pass& pass) : pass_(pass), stages_(pass.radices.size()) {
    const bool columns_are_adjacent = pass.output_stride() > 1;
    size_t pitch = columns_are_adjacent ? pass.tile_columns : 1;
    for (const size_t radix : pass.radices) {
      pitches_.push_back(pitch);
      pitch *= radix;
      pitch += pitch % pass.padding_period == 0 ? pass.padding : 0;
    }
    column_pitch_ = columns_are_adjacent ? 1 : pitch;
    tile_size_ = columns_are_adjacent ? pitch : pitch * pass.tile_columns;
  }

  string kernel(const string& name) {
    text_ = formatted("\n// Transforms of length %zu, %zu to a group.\n", pass_.length,
                      pass_.tile_columns);
    line(formatted("kernel __attribute__((reqd_work_group_size(%zu, %zu, 1)))", pass_.group_width,
                   pass_.group_height));
    open("void " + name + "(STEP_PARAMETERS)");
    write_preamble();
    for (size_t stage = 0; stage < stages_; span_ *= pass_.radices[stage++]) {
      write_stage(stage);
    }
    close();
    return text_;
  }

 private:
  void write_preamble() {
    if (stages_ > 1) {
      line(formatted("local real re[%zu] __attribute__((aligned(64)));", tile_size_));
      line(formatted("local real im[%zu] __attribute__((aligned(64)));", tile_size_));
    }
    define("x", pass_.group_width > 1 ? "get_local_id(0)" : "0");
    define("y", pass_.group_height > 1 ? "get_local_id(1)" : "0");
    define("group", "get_group_id(0)");
    const size_t tiles = pass_.tiles_in_an_array();
    string start = formatted("(size_t)first_column * %zu", pass_.length);
    if (pass_.columns() == 1) {
      define("first_column", formatted("group * %zu", pass_.tile_columns));
    } else {
      define("first_column", formatted("group %% %zu * %zu", tiles, pass_.tile_columns));
      start =
          formatted("(size_t)(group / %zu) * %zu", tiles, pass_.axis.length * pass_.axis.stride);
    }
    line("in += " + start + ";");
    line("out += " + start + ";");
  }

  void write_stage(size_t stage) {
    const size_t radix = pass_.radices[stage];
    text_ += "\n";
    line(formatted("// Radix %zu.", radix));
    if (stage > 0) {
      line("barrier(CLK_LOCAL_MEM_FENCE);");
    }
    const int depth = depth_;
    const Index j = open_loops(stage);
    line(formatted("complex_t v[%zu];", radix));
    if (stages_ > 1) {
      define("at", place_in_tile(stage, j));
    }
    stage == 0 ? load_from_global(radix) : load_from_tile(stage, j);
    line(formatted("butterfly%zu(v);", radix));
    stage + 1 == stages_ ? store_to_global(radix) : store_to_tile(stage);
    while (depth_ > depth) {
      close();
    }
  }

  /// Visits butterfly j of the tile's column c, for every j and c that fall to this work-item.
  Index open_loops(size_t stage) {
    const bool x_takes_columns = pass_.output_stride() > 1 || (stage == 0 && pass_.columns() > 1);
    const size_t butterflies = pass_.length / pass_.radices[stage];
    const Index along_x{"j", "first_j", "x", pass_.group_width, butterflies};
    const Index along_y{"j", "first_j", "y", pass_.group_height, butterflies};
    if (x_takes_columns) {
      open_loop({"c", "first_c", "x", pass_.group_width, pass_.tile_columns});
    } else {
      open_loop({"c", "first_c", "y", pass_.group_height, pass_.tile_columns});
    }
    define("column", "first_column + c");
    if (pass_.columns() == 1 && pass_.tile_columns > 1) {
      open("if (column < arrays)");
    } else if (pass_.columns() % pass_.tile_columns != 0) {
      open(formatted("if (column < %zu)", pass_.columns()));
    }
    open_loop(x_takes_columns ? along_y : along_x);
    return x_takes_columns ? along_y : along_x;
  }

  void open_loop(const Index& index) {
    if (index.bound <= index.lanes) {
      open("");
      define(index.base, "0");
    } else {
      open(formatted("for (uint %s = 0; %s < %zu; %s += %zu)", index.base, index.base, index.bound,
                     index.base, index.lanes));
    }
    define(index.name, formatted("%s + %s", index.base, index.lane));
    if (index.bound % index.lanes != 0) {
      open(formatted("if (%s < %zu)", index.name, index.bound));
    }
  }

  string place_in_tile(size_t stage, const Index& j) const {
    std::vector<Digit> digits;
    size_t weight = 1;
    for (size_t count = 0; count < stages_; ++count) {
      const size_t other = stage == 0 ? stages_ - 1 - count : count;
      if (other == stage) {
        continue;
      }
      const Digit digit{weight, pass_.radices[other], pitches_[other]};
      if (!digits.empty() && digits.back().pitch * digits.back().radix == digit.pitch) {
        digits.back().radix *= digit.radix;
      } else {
        digits.push_back(digit);
      }
      weight *= digit.radix;
    }
    string place = scaled("c", column_pitch_);
    for (const Digit& digit : digits) {
      place += " + " + scaled(j.digit(digit.weight, digit.radix), digit.pitch);
    }
    return place;
  }

  void load_from_global(size_t radix) {
    const size_t butterflies = pass_.length / radix;
    const string row = formatted("(j + r * %zu)", butterflies);
    const string place = pass_.columns() == 1 ? scaled("c", pass_.length) + " + " + row
                                              : scaled(row, pass_.columns()) + " + column";
    for_each_value(0, radix, "v[r] = load(in + (" + place + "), sign);");
    if (pass_.done > 1) {
      define("k", column().digit(pass_.axis.stride, pass_.done));
      twiddle(0, radix, row, pass_.done);
      table_offset_ += 2 * pass_.length * pass_.done;
    }
  }

  void load_from_tile(size_t stage, const Index& j) {
    const size_t radix = pass_.radices[stage];
    const string place = "[at + " + scaled("r", pitches_[stage]) + "]";
    for_each_value(0, radix, "v[r] = (complex_t)(re" + place + ", im" + place + ");");
    define("k", j.digit(1, span_));
    twiddle(1, radix, "r", span_);
    table_offset_ += 2 * radix * span_;
  }

  void store_to_tile(size_t stage) {
    const string place = "[at + " + scaled("r", pitches_[stage]) + "]";
    for_each_value(0, pass_.radices[stage], "re" + place + " = v[r].x;");
    for_each_value(0, pass_.radices[stage], "im" + place + " = v[r].y;");
  }

  void store_to_global(size_t radix) {
    const size_t stride = pass_.output_stride();
    if (stride == 1) {
      define("start", scaled(pass_.columns() == 1 ? "c" : "column", pass_.length));
    } else {
      define("start", scaled(column().digit(stride, pass_.columns()), stride * pass_.length) +
                          " + " + column().digit(1, stride));
    }
    const string row = formatted("(j + r * %zu)", span_);
    for_each_value(0, radix, "out[start + " + scaled(row, stride) + "] = v[r] * factor;");
  }

  /// Valid only where x takes the columns.
  Index column() const {
    return {"column", "first_column", "x", pass_.group_width, pass_.columns()};
  }

  /// Multiplies each value by entry k of a row of the table.
  void twiddle(size_t first, size_t radix, const string& row, size_t length) {
    for_each_value(first, radix,
                   formatted("v[r] = times(v[r], entry(table + %zu + %s * %zu, %zu, k));",
                             table_offset_, row.c_str(), 2 * length, length));
  }

  static string scaled(const string& term, size_t factor) {
    return factor == 1 ? term : formatted("%s * %zu", term.c_str(), factor);
  }

  void for_each_value(size_t first, size_t radix, const string& statement) {
    line(formatted("UNROLL for (uint r = %zu; r < %zu; ++r) ", first, radix) + statement);
  }

  void define(const string& name, const string& value) {
    line("const uint " + name + " = " + value + ";");
  }

  void open(const string& heading) {
    line(heading.empty() ? "{" : heading + " {");
    ++depth_;
  }

  void close() {
    --depth_;
    line("}");
  }

  void line(const string& text) { text_ += string(2 * depth_, ' ') + text + "\n"; }

  const Pass& pass_;
  size_t stages_;
  std::vector<size_t> pitches_;
  size_t column_pitch_;
  size_t tile_size_;

  /// The length of the transforms that the stages so far have finished.
  size_t span_ = 1;
  size_t table_offset_ = 0;
  string text_;
  int depth_ = 0;
};

}  // namespace

string pass_source(const Pass& pass, const string& name) { return PassWriter(pass).kernel(name); }

}  // namespace weft::fft
