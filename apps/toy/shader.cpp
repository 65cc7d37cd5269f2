#include "toy/shader.hpp"

#include <limits>
#include <stdexcept>

namespace weft::toy {
namespace {

constexpr std::size_t group_width = 16;
constexpr cl_uint required_arguments = 4;

cl::Kernel choose_kernel(cl::Program program, const std::string& name) {
  std::vector<cl::Kernel> kernels;
  if (program.getInfo<CL_PROGRAM_NUM_KERNELS>() > 0) {
    program.createKernels(&kernels);
  }
  for (const cl::Kernel& kernel : kernels) {
    if (kernels.size() == 1 || kernel.getInfo<CL_KERNEL_FUNCTION_NAME>() == name) {
      return kernel;
    }
  }
  throw std::runtime_error(name + " has " + std::to_string(kernels.size()) +
                           " kernels; it needs exactly one, or one called " + name);
}

/// OpenCL checks only the sizes of arguments, so an int in place of a float would draw nonsense.
bool has_toy_arguments(const cl::Kernel& kernel) {
  const cl_uint count = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
  if (count != required_arguments && count != required_arguments + 1) {
    return false;
  }
  const auto type = [&](cl_uint index) {
    return kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index);
  };
  const auto is_integer = [&](cl_uint index) { return type(index).ends_with("int"); };
  return type(0).ends_with('*') && !is_integer(1) && !is_integer(2) && type(3) != "float" &&
         (count == required_arguments || !is_integer(4));
}

}  // namespace

Shader::Shader(const OpenDevice& device, const Scene& scene)
    : device_(device),
      kernel_(choose_kernel(
          device.build(scene.source, "-cl-kernel-arg-info " + scene.build_options), scene.name)),
      takes_time_(kernel_.getInfo<CL_KERNEL_NUM_ARGS>() > required_arguments) {
  if (!has_toy_arguments(kernel_)) {
    throw std::runtime_error("the kernel of " + scene.name +
                             " must take (global uint* rgba, float width, float height, int width)"
                             " and may add (float time)");
  }
}

Picture Shader::render(Extent extent, double time) {
  if (extent.pixels() > std::numeric_limits<cl_int>::max()) {
    throw std::runtime_error(extent.text() + " is more pixels than a kernel's int can index");
  }
  const std::size_t bytes = extent.pixels() * sizeof(cl_uint);
  const cl::Buffer rgba = device_.allocate(bytes);
  device_.queue.enqueueFillBuffer(rgba, cl_uint{0}, 0, bytes);
  set_arguments(kernel_, rgba, cl_float(extent.width), cl_float(extent.height),
                cl_int(extent.width));
  if (takes_time_) {
    kernel_.setArg(required_arguments, cl_float(time));
  }
  // Scenes do not check their bounds, so the range is never rounded up to whole groups.
  const bool groups_fit = extent.width % group_width == 0;
  device_.queue.enqueueNDRangeKernel(kernel_, cl::NullRange, {extent.width, extent.height},
                                     groups_fit ? cl::NDRange(group_width, 1) : cl::NullRange);

  Picture picture{extent, device_.download<std::uint8_t>(rgba, bytes)};
  for (std::size_t pixel = 0; pixel < extent.pixels(); ++pixel) {
    for (std::size_t colour = 0; colour < 3; ++colour) {
      picture.rgb[3 * pixel + colour] = picture.rgb[4 * pixel + colour];
    }
  }
  picture.rgb.resize(3 * extent.pixels());
  return picture;
}

}  // namespace weft::toy
