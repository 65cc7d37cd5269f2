// `weft-fft verify`: builds and runs plans, and compares their results with the host's.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>
#include <memory>
#include <random>

#include "fft/command/commands.hpp"
#include "fft/plan.hpp"

namespace weft::fft {
namespace {

/// Odd, so that the last group is not full.
constexpr std::size_t batch = 3;

/// The error allowed, in units of the type's epsilon. A wrong index gives millions.
constexpr double tolerance = 4;

/// Between them, these take every kind of radix, one pass and several, and Bluestein's algorithm.
constexpr std::size_t tuned_lengths[] = {64, 512, 4096, 65536, 105, 1000, 143, 97, 50400};

struct VerifyOptions {
  std::uint64_t longest = 1 << 16;
  DeviceChoice device;
};

/// A batch of random signals that a float holds exactly, and their spectra.
struct Sample {
  std::vector<Exact> signal;
  std::vector<Exact> spectrum;

  explicit Sample(std::size_t length) {
    std::mt19937 engine(length);
    std::uniform_real_distribution<float> noise(-1, 1);
    for (std::size_t array = 0; array < batch; ++array) {
      std::vector<Exact> values(length);
      std::ranges::generate(values, [&] { return Exact{noise(engine), noise(engine)}; });
      std::ranges::copy(values, std::back_inserter(signal));
      std::ranges::copy(reference_transform(values), std::back_inserter(spectrum));
    }
  }
};

/// The root mean square of the error, relative to that of the expected values.
template <typename Real>
double relative_error(const OpenDevice& device, Plan& plan, decltype(&Plan::forward) direction,
                      const std::vector<Exact>& input, const std::vector<Exact>& expected) {
  using Value = std::complex<Real>;
  const cl::Buffer output = device.upload(std::vector<Value>(input.size(), NAN));
  (plan.*direction)(device.upload(std::vector<Value>(input.begin(), input.end())), output);
  const std::vector<Value> results = device.download<Value>(output, input.size());

  long double error = 0;
  long double size = 0;
  for (std::size_t index = 0; index < results.size(); ++index) {
    error += std::norm(Exact(results[index]) - expected[index]);
    size += std::norm(expected[index]);
  }
  return static_cast<double>(std::sqrt(error / size));
}

struct Verifier {
  const OpenDevice& device;
  int plans = 0;
  int failures = 0;

  template <typename Real>
  void check(const Sample& sample, const char* kind, const Tuning& tuning) {
    constexpr bool is_double = sizeof(Real) == 8;
    const Problem problem{.length = sample.signal.size() / batch,
                          .batch = batch,
                          .precision = is_double ? Precision::float64 : Precision::float32};
    Plan plan(device.queue, problem, tuning);
    const auto& [signal, spectrum] = sample;
    const double forward = relative_error<Real>(device, plan, &Plan::forward, signal, spectrum);
    const double inverse = relative_error<Real>(device, plan, &Plan::inverse, spectrum, signal);

    const double allowed = tolerance * std::numeric_limits<Real>::epsilon();
    const bool passed = forward <= allowed && inverse <= allowed;
    std::printf("%-5s %-8s %-7s %6zu %9.1e %9.1e\n", passed ? "ok" : "FAIL", kind,
                is_double ? "double" : "float", problem.length, forward, inverse);
    std::fflush(stdout);
    ++plans;
    failures += passed ? 0 : 1;
  }

  void check_length(std::size_t length, const char* kind, const Tuning& tuning) {
    const Sample sample(length);
    check<float>(sample, kind, tuning);
    if (device.has_double()) {
      check<double>(sample, kind, tuning);
    }
  }
};

int verify(const VerifyOptions& options) {
  const OpenDevice device(options.device);
  const Tuning tuned = tuning_for(device.device);
  Tuning radix_2 = tuned;
  radix_2.largest_radix = 2;

  std::printf("%-5s %-8s %-7s %6s %9s %9s\n", "", "plan", "type", "size", "forward", "inverse");
  Verifier verifier{device};
  for (std::size_t length = 1; length <= options.longest; length *= 2) {
    verifier.check_length(length, "radix-2", radix_2);
  }
  for (const std::size_t length : tuned_lengths) {
    if (length <= options.longest) {
      verifier.check_length(length, "tuned", tuned);
    }
  }
  std::printf("%d of %d plans passed\n", verifier.plans - verifier.failures, verifier.plans);
  return verifier.failures == 0 ? 0 : 1;
}

}  // namespace

void define_verify(Command& command) {
  const auto options = std::make_shared<VerifyOptions>();
  command.count("--max-size", options->longest, 1, 1 << 22, "The longest transform to try");
  options->device.add_options(command);
  command.action = [options] { return verify(*options); };
}

}  // namespace weft::fft
