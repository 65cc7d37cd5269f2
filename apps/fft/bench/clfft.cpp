// clFFT on the same device.
#include <memory>

#include "fft/bench/rival.hpp"

// After the C++ bindings, which choose the version of OpenCL.
#include <clFFT.h>

#define CLFFT(name) find_function<decltype(clfft##name)>("libclFFT.so.2", "clfft" #name)

namespace weft::fft {
namespace {

void check(clfftStatus status) {
  if (status != CLFFT_SUCCESS) {
    throw std::runtime_error("it failed with status " + std::to_string(status));
  }
}

struct ClfftPlan {
  clfftPlanHandle handle = 0;

  ClfftPlan() { check(CLFFT(Setup)(nullptr)); }
  ClfftPlan(const ClfftPlan&) = delete;
  ClfftPlan& operator=(const ClfftPlan&) = delete;
  ~ClfftPlan() { CLFFT(Teardown)(); }
};

}  // namespace

std::function<void()> prepare_clfft(const Trial& trial) {
  const Problem& problem = trial.problem;
  const bool is_float = problem.precision == Precision::float32;
  const auto plan = std::make_shared<ClfftPlan>();
  cl_command_queue queue = trial.device.queue();
  check(CLFFT(CreateDefaultPlan)(&plan->handle, trial.device.context(), CLFFT_1D, &problem.length));
  check(CLFFT(SetPlanPrecision)(plan->handle, is_float ? CLFFT_SINGLE : CLFFT_DOUBLE));
  check(CLFFT(SetPlanBatchSize)(plan->handle, problem.batch));
  check(CLFFT(SetResultLocation)(plan->handle, CLFFT_OUTOFPLACE));
  check(CLFFT(BakePlan)(plan->handle, 1, &queue, nullptr, nullptr));

  return [plan, queue, input = trial.input(), output = trial.output(),
          enqueue = CLFFT(EnqueueTransform)]() mutable {
    check(enqueue(plan->handle, CLFFT_FORWARD, 1, &queue, 0, nullptr, nullptr, &input, &output,
                  nullptr));
  };
}

}  // namespace weft::fft
