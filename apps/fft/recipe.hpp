// A plan on paper: the OpenCL source for a problem, and the launches that solve it.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include "fft/problem.hpp"
#include "fft/roots.hpp"

namespace weft::fft {

/// One launch. Kernels only transform forwards: the inverse is the conjugate of the forward
/// transform of the conjugate, which every kernel can take as it loads and stores.
struct Step {
  std::size_t kernel = 0;
  bool conjugates_input = false;
  bool conjugates_output = false;
  double scale = 1;
};

struct Recipe {
  /// Every kernel has the parameters that STEP_PARAMETERS lists in prelude.cl.
  struct Kernel {
    std::string name;
    std::size_t arrays = 0;
    std::array<std::size_t, 2> items{};
    /// Zeros leave the choice to the platform.
    std::array<std::size_t, 2> group{};
    std::function<Table()> make_table;
  };

  std::string source;
  std::vector<Kernel> kernels;
  std::vector<Step> forward;
  std::vector<Step> inverse;
  /// The most complex values that any step hands to the next.
  std::size_t scratch_points = 0;
};

/// Throws std::runtime_error for an empty problem, or one that is too large.
Recipe write_recipe(const Problem& problem, const Tuning& tuning);

}  // namespace weft::fft
