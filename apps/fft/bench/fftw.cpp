// FFTW on the host, with a measured plan and a thread for each core that this process may use.
#include <fftw3.h>
#include <sched.h>

#include <memory>

#include "fft/bench/rival.hpp"

namespace weft::fft {

std::function<void()> prepare_fftw(const Trial& trial) {
  // The two precisions' functions differ only in their names and in what their pointers point to.
  const bool is_float = trial.problem.precision == Precision::float32;
  const std::string library = is_float ? "libfftw3f_threads.so.3" : "libfftw3_threads.so.3";
  const std::string prefix = is_float ? "fftwf_" : "fftw_";
#define FFTW(name) find_function<decltype(fftw_##name)>(library, prefix + #name)

  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  FFTW(init_threads)();
  FFTW(plan_with_nthreads)(CPU_COUNT(&cores));

  const int length = static_cast<int>(trial.problem.length);
  auto* const input = static_cast<fftw_complex*>(trial.host_input);
  auto* const output = static_cast<fftw_complex*>(trial.host_output);
  const std::shared_ptr<fftw_plan_s> plan(
      FFTW(plan_many_dft)(1, &length, static_cast<int>(trial.problem.batch), input, nullptr, 1,
                          length, output, nullptr, 1, length, FFTW_FORWARD, FFTW_MEASURE),
      FFTW(destroy_plan));
  return [plan, execute = FFTW(execute)] { execute(plan.get()); };
#undef FFTW
}

}  // namespace weft::fft
