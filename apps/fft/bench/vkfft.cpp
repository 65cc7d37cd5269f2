// VkFFT on the same device.
#include <memory>

#include "fft/bench/rival.hpp"

// After the C++ bindings, which choose the version of OpenCL.
#define VKFFT_BACKEND 3  // OpenCL.
#include <vkFFT.h>

namespace weft::fft {
namespace {

void check(VkFFTResult result) {
  if (result != VKFFT_SUCCESS) {
    throw std::runtime_error("it failed with status " + std::to_string(result));
  }
}

/// VkFFT keeps pointers to the handles, so they live beside it.
struct VkfftPlan {
  cl_platform_id platform;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_mem input;
  cl_mem output;
  std::uint64_t bytes;
  VkFFTApplication application{};

  ~VkfftPlan() { deleteVkFFT(&application); }
};

}  // namespace

std::function<void()> prepare_vkfft(const Trial& trial) {
  const OpenDevice& device = trial.device;
  const std::shared_ptr<VkfftPlan> plan(
      new VkfftPlan{cl::Platform(device.device.getInfo<CL_DEVICE_PLATFORM>())(), device.device(),
                    device.context(), device.queue(), trial.input(), trial.output(),
                    trial.problem.signal_bytes()});

  VkFFTConfiguration configuration{};
  configuration.FFTdim = 1;
  configuration.size[0] = trial.problem.length;
  configuration.numberBatches = trial.problem.batch;
  configuration.doublePrecision = trial.problem.precision == Precision::float64;
  configuration.makeForwardPlanOnly = 1;
  configuration.platform = &plan->platform;
  configuration.device = &plan->device;
  configuration.context = &plan->context;
  configuration.isInputFormatted = 1;
  configuration.inputBuffer = &plan->input;
  configuration.buffer = &plan->output;
  configuration.inputBufferSize = configuration.bufferSize = &plan->bytes;
  check(initializeVkFFT(&plan->application, configuration));

  return [plan] {
    VkFFTLaunchParams launch{};
    launch.commandQueue = &plan->queue;
    check(VkFFTAppend(&plan->application, -1, &launch));
  };
}

}  // namespace weft::fft
