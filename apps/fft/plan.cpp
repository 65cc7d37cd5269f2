#include "fft/plan.hpp"

#include <algorithm>
#include <stdexcept>

namespace weft::fft {
namespace {

void require_size(const cl::Buffer& buffer, std::size_t bytes, const std::string& role) {
  if (buffer.getInfo<CL_MEM_SIZE>() < bytes) {
    throw std::runtime_error("the " + role + " needs " + std::to_string(bytes) + " bytes");
  }
}

/// Sets a real argument and the complex one after it.
template <typename Real>
void set_factors(cl::Kernel& kernel, cl_uint index, const Step& step) {
  const Real scale = step.scale;
  const Real factor[2] = {scale, step.conjugates_output ? -scale : scale};
  kernel.setArg(index, Real(step.conjugates_input ? -1 : 1));
  kernel.setArg(index + 1, sizeof factor, factor);
}

}  // namespace

Tuning tuning_for(const cl::Device& device) {
  return {.for_cpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0,
          .local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
          .largest_group = device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()};
}

Plan::Plan(const cl::CommandQueue& queue, const Problem& problem)
    : Plan(queue, problem, tuning_for(queue.getInfo<CL_QUEUE_DEVICE>())) {}

Plan::Plan(const cl::CommandQueue& queue, const Problem& problem, const Tuning& tuning)
    : device_(queue), problem_(problem), recipe_(write_recipe(problem, tuning)) {
  const bool is_double = problem.precision == Precision::float64;
  if (is_double && !device_.has_double()) {
    throw std::runtime_error("the device lacks double precision");
  }
  const cl::Program program = device_.build(recipe_.source);
  for (const Recipe::Kernel& kernel : recipe_.kernels) {
    const Table table = kernel.make_table();
    kernels_.emplace_back(program, kernel.name.c_str());
    tables_.push_back(is_double ? device_.upload(table)
                                : device_.upload(std::vector<float>(table.begin(), table.end())));
  }
}

void Plan::forward(const cl::Buffer& signal, const cl::Buffer& spectrum) {
  require_size(signal, problem_.signal_bytes(), "signal");
  require_size(spectrum, problem_.spectrum_bytes(), "spectrum");
  run(recipe_.forward, signal, spectrum);
}

void Plan::inverse(const cl::Buffer& spectrum, const cl::Buffer& signal) {
  require_size(signal, problem_.signal_bytes(), "signal");
  require_size(spectrum, problem_.spectrum_bytes(), "spectrum");
  run(recipe_.inverse, spectrum, signal);
}

void Plan::run(const std::vector<Step>& steps, const cl::Buffer& input, const cl::Buffer& output) {
  const cl::Buffer* from = &input;
  for (std::size_t index = 0; index + 1 < steps.size(); ++index) {
    cl::Buffer& scratch = scratch_[index % 2];
    if (scratch() == nullptr) {
      scratch = device_.allocate(recipe_.scratch_points * 2 * real_bytes(problem_.precision));
    }
    enqueue(steps[index], *from, scratch);
    from = &scratch;
  }
  enqueue(steps.back(), *from, output);
}

void Plan::enqueue(const Step& step, const cl::Buffer& input, const cl::Buffer& output) {
  const Recipe::Kernel& shape = recipe_.kernels[step.kernel];
  cl::Kernel& kernel = kernels_[step.kernel];
  set_arguments(kernel, input, output, tables_[step.kernel], cl_uint(shape.arrays));
  const auto set =
      problem_.precision == Precision::float32 ? set_factors<float> : set_factors<double>;
  set(kernel, 4, step);
  device_.queue.enqueueNDRangeKernel(
      kernel, cl::NullRange, {shape.items[0], shape.items[1]},
      shape.group[0] == 0 ? cl::NullRange : cl::NDRange(shape.group[0], shape.group[1]));
}

}  // namespace weft::fft
