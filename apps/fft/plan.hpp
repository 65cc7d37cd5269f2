// The library's interface: fast Fourier transforms of OpenCL buffers.
//
//   fft::Plan plan(queue, {.length = 1000, .batch = 64});
//   plan.forward(signal, spectrum);
#pragma once

#include <vector>

#include "common/device.hpp"
#include "fft/problem.hpp"
#include "fft/recipe.hpp"

namespace weft::fft {

Tuning tuning_for(const cl::Device& device);

/// Kernels and tables for one problem on one in-order queue. Use it from one thread at a time.
class Plan {
 public:
  /// Throws std::runtime_error for a problem that is too large, or with the log of a failed build.
  Plan(const cl::CommandQueue& queue, const Problem& problem);
  Plan(const cl::CommandQueue& queue, const Problem& problem, const Tuning& tuning);

  /// These enqueue the transform and return. As in NumPy, the forward one has a negative exponent
  /// and the inverse divides by the number of points. The two buffers may be the same one.
  void forward(const cl::Buffer& signal, const cl::Buffer& spectrum);
  void inverse(const cl::Buffer& spectrum, const cl::Buffer& signal);

 private:
  void run(const std::vector<Step>& steps, const cl::Buffer& input, const cl::Buffer& output);
  void enqueue(const Step& step, const cl::Buffer& input, const cl::Buffer& output);

  OpenDevice device_;
  Problem problem_;
  Recipe recipe_;
  std::vector<cl::Kernel> kernels_;
  std::vector<cl::Buffer> tables_;
  /// Steps pass their results through these in turn. Each is allocated on its first use.
  cl::Buffer scratch_[2];
};

}  // namespace weft::fft
