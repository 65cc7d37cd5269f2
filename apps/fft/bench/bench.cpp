// `weft-fft bench`: batched forward transforms, out of place, by each library that is present.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <complex>
#include <cstdio>
#include <memory>
#include <numbers>
#include <set>

#include "common/failure.hpp"
#include "fft/bench/rival.hpp"
#include "fft/command/commands.hpp"
#include "fft/plan.hpp"

namespace weft::fft {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

std::function<void()> prepare_own(const Trial& trial) {
  const auto plan = std::make_shared<Plan>(trial.device.queue, trial.problem);
  return [plan, &trial] { plan->forward(trial.input, trial.output); };
}

struct Library {
  const char* name;
  Prepare* prepare;
  bool runs_on_host = false;
};

constexpr Library libraries[] = {
    {"weft-fft", prepare_own},
#ifdef HAVE_FFTW
    {"FFTW", prepare_fftw, true},
#endif
#ifdef HAVE_CLFFT
    {"clFFT", prepare_clfft},
#endif
#ifdef HAVE_VKFFT
    {"VkFFT", prepare_vkfft},
#endif
};

struct BenchOptions {
  std::uint64_t length = 0;
  std::uint64_t points = 0;
  bool is_double = false;
  std::string only;
  DeviceChoice device;
};

/// The least time for one transform, over rounds that are long enough to hide the wait for each.
double best_seconds(const OpenDevice& device, const std::function<void()>& transform) {
  constexpr int repeats = 4;
  std::chrono::duration<double> best = 1h;
  // Platforms compile at the first launch.
  transform();
  device.queue.finish();
  for (const Clock::time_point end = Clock::now() + 750ms; Clock::now() < end;) {
    const Clock::time_point start = Clock::now();
    for (int repeat = 0; repeat < repeats; ++repeat) {
      transform();
    }
    device.queue.finish();
    best = std::min<std::chrono::duration<double>>(best, Clock::now() - start);
  }
  return best.count() / repeats;
}

/// Every signal is an impulse at index 1, so every spectrum is the roots of unity.
template <typename Value>
bool is_right(const Value* spectra, const Problem& problem) {
  for (std::size_t index = 0; index < problem.batch * problem.length; index += 61) {
    const double turns = double(index % problem.length) / double(problem.length);
    const std::complex<double> expected = std::polar(1.0, -2 * std::numbers::pi * turns);
    if (!(std::abs(std::complex<double>(spectra[index]) - expected) < 1e-4)) {
      return false;
    }
  }
  return true;
}

template <typename Value>
double measure_gflops(const OpenDevice& device, const Problem& problem, const Library& library) {
  const std::size_t points = problem.batch * problem.length;
  const std::size_t bytes = problem.signal_bytes();
  const auto host_array = [bytes] {
    return std::unique_ptr<Value[], void (*)(void*)>(
        static_cast<Value*>(operator new(bytes, std::align_val_t{64})),
        [](void* array) { operator delete(array, std::align_val_t{64}); });
  };
  const cl::Buffer device_input = device.allocate(bytes);
  const auto input = host_array();
  const auto output = host_array();
  const Trial trial{device,      problem,     device_input, device.allocate(bytes),
                    input.get(), output.get()};

  // FFTW's planner overwrites the arrays, so they are filled afterwards.
  const std::function<void()> transform = library.prepare(trial);
  for (std::size_t index = 0; index < points; ++index) {
    input[index] = index % problem.length == 1 ? 1 : 0;
  }
  device.queue.enqueueWriteBuffer(trial.input, CL_TRUE, 0, bytes, input.get());
  const double seconds = best_seconds(device, transform);
  if (!library.runs_on_host) {
    device.queue.enqueueReadBuffer(trial.output, CL_TRUE, 0, bytes, output.get());
  }
  if (!is_right(output.get(), problem)) {
    throw std::runtime_error("its result is wrong");
  }
  return 5e-9 * double(points) * std::log2(problem.length) / seconds;
}

std::vector<Problem> problems_for(const OpenDevice& device, const BenchOptions& options) {
  const std::size_t points = options.points > 0 ? options.points : 1 << (device.is_cpu() ? 20 : 24);
  const Precision precision = options.is_double ? Precision::float64 : Precision::float32;
  const std::size_t shortest = options.length > 0 ? options.length : 64;
  const std::size_t longest = options.length > 0 ? options.length : 65536;
  std::vector<Problem> problems;
  for (std::size_t length = shortest; length <= longest; length *= 2) {
    problems.push_back({length, 1, std::max<std::size_t>(points / length, 1), precision});
  }
  return problems;
}

int bench(const BenchOptions& options) {
  const OpenDevice device(options.device);
  const auto measure = options.is_double ? measure_gflops<std::complex<double>>
                                         : measure_gflops<std::complex<float>>;
  std::vector<Library> chosen;
  std::printf("GFLOPS, counted as 5 N log2 N, in %s\n%8s %8s",
              options.is_double ? "double" : "float", "size", "batch");
  for (const Library& library : libraries) {
    if (options.only.empty() || options.only == library.name) {
      chosen.push_back(library);
      std::printf(" %9s", library.name);
    }
  }

  std::set<std::string> notes;
  bool own_failed = false;
  for (const Problem& problem : problems_for(device, options)) {
    std::printf("\n%8zu %8zu", problem.length, problem.batch);
    for (const Library& library : chosen) {
      try {
        std::printf(" %9.1f", measure(device, problem, library));
      } catch (const std::exception&) {
        std::printf(" %9s", "-");
        notes.insert(std::string(library.name) + ": " + current_failure());
        own_failed = own_failed || library.prepare == prepare_own;
      }
      std::fflush(stdout);
    }
  }
  std::puts("");
  for (const std::string& note : notes) {
    std::fprintf(stderr, "%s\n", note.c_str());
  }
  return own_failed ? 1 : 0;
}

}  // namespace

void define_bench(Command& command) {
  const auto options = std::make_shared<BenchOptions>();
  std::vector<std::string> names;
  for (const Library& library : libraries) {
    names.emplace_back(library.name);
  }
  command.count("--size", options->length, 2, most_points,
                "One length; else the powers of two from 64 to 65536");
  command.count("--points", options->points, 1, 1 << 30,
                "Points in a batch; else 2^20 on a CPU and 2^24 on a GPU");
  command.flag("--double", options->is_double, "In double precision");
  command.text("--only", "NAME", options->only, "Time one library").one_of(names);
  options->device.add_options(command);
  command.action = [options] { return bench(*options); };
}

}  // namespace weft::fft
