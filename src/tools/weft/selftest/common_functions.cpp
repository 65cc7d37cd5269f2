// Checks OpenCL C's common functions at every vector width, in float and double.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "common/text.hpp"
#include "tools/weft/selftest/checks.hpp"

namespace weft {
namespace {

using Exact = long double;

/// One element's arguments. All are in ±2^29 but t, which is in [0, 1]; low is below high.
struct Inputs {
  Exact x, y, low, high, t;
};
constexpr std::size_t input_count = 5;

struct Function {
  /// The call, with vector arguments.
  const char* call;
  /// The call in which every argument but x that may be a scalar is one; null if none may.
  const char* scalar_call;
  Exact (*reference)(const Inputs&);
  /// The error allowed, in units of the type's epsilon. Null if the result must be exact.
  Exact (*tolerance)(const Inputs&) = nullptr;
};

Exact smaller(const Inputs& in) { return std::min(in.x, in.y); }
Exact larger(const Inputs& in) { return std::max(in.x, in.y); }
Exact degrees(const Inputs& in) { return in.x * 180 / std::numbers::pi_v<Exact>; }
Exact radians(const Inputs& in) { return in.x * std::numbers::pi_v<Exact> / 180; }

Exact smoothstep(const Inputs& in) {
  const Exact t = std::clamp<Exact>((in.x - in.low) / (in.high - in.low), 0, 1);
  return t * t * (3 - 2 * t);
}

constexpr Function functions[] = {
    {"min(x, y)", "min(x, y0)", smaller},
    {"max(x, y)", "max(x, y0)", larger},
    {"fmin(x, y)", "fmin(x, y0)", smaller},
    {"fmax(x, y)", "fmax(x, y0)", larger},
    {"step(y, x)", "step(y0, x)", [](const Inputs& in) -> Exact { return in.x >= in.y; }},
    {"clamp(x, low, high)", "clamp(x, low0, high0)",
     [](const Inputs& in) { return std::clamp(in.x, in.low, in.high); }},
    {"mix(x, y, t)", "mix(x, y, t0)", [](const Inputs& in) { return in.x + (in.y - in.x) * in.t; },
     [](const Inputs& in) { return 2 * (std::abs(in.x) + std::abs(in.y)); }},
    {"smoothstep(low, high, x)", "smoothstep(low0, high0, x)", smoothstep,
     [](const Inputs&) -> Exact { return 16; }},
    {"sign(x)", nullptr, [](const Inputs& in) -> Exact { return (in.x > 0) - (in.x < 0); }},
    {"degrees(x)", nullptr, degrees, [](const Inputs& in) { return 2 * std::abs(degrees(in)); }},
    {"radians(x)", nullptr, radians, [](const Inputs& in) { return 2 * std::abs(radians(in)); }},
};

/// Odd, so that the last work-items do not fill a vector.
constexpr std::size_t work_items = 1001;

// Each input and each result is an array of COUNT elements. A scalar argument such as y0 is the
// first element of the work-item's vector.
constexpr char preamble[] = R"(
  #ifdef cl_khr_fp64
  #pragma OPENCL EXTENSION cl_khr_fp64 : enable
  #endif
  #define vload1(index, array) (array)[index]
  #define vstore1(value, index, array) (array)[index] = (value)
  #define INPUT(name, slot)                       \
    const VECTOR name = LOAD(item, in + slot * COUNT); \
    const SCALAR name##0 = in[slot * COUNT + item * WIDTH];
  #define RESULT(slot, call) STORE(call, item, out + slot * COUNT);

  kernel void evaluate(global const SCALAR* in, global SCALAR* out) {
    const size_t item = get_global_id(0);
    INPUT(x, 0) INPUT(y, 1) INPUT(low, 2) INPUT(high, 3) INPUT(t, 4)
)";

struct Case {
  const Function* function;
  const char* call;
};

std::vector<Case> all_cases() {
  std::vector<Case> cases;
  for (const Function& function : functions) {
    cases.push_back({&function, function.call});
    if (function.scalar_call != nullptr) {
      cases.push_back({&function, function.scalar_call});
    }
  }
  return cases;
}

cl::Kernel build_kernel(const OpenDevice& device, const std::vector<Case>& cases,
                        const char* scalar, const std::string& vector, std::size_t width) {
  std::string source = preamble;
  for (std::size_t slot = 0; slot < cases.size(); ++slot) {
    source += formatted("RESULT(%zu, %s)\n", slot, cases[slot].call);
  }
  const std::string options =
      formatted("-DSCALAR=%s -DVECTOR=%s -DWIDTH=%zu -DLOAD=vload%zu -DSTORE=vstore%zu -DCOUNT=%zu",
                scalar, vector.c_str(), width, width, width, work_items * width);
  return cl::Kernel(device.build(source + "}\n", options), "evaluate");
}

template <typename Real>
std::vector<Real> random_inputs(std::size_t count) {
  std::mt19937_64 engine(count);
  std::uniform_real_distribution<Real> wide(-0x1p29, 0x1p29);
  std::uniform_real_distribution<Real> unit(0, 1);
  std::vector<Real> inputs(input_count * count);
  for (std::size_t index = 0; index < count; ++index) {
    const auto [low, high] = std::minmax({wide(engine), wide(engine)});
    const Real values[input_count] = {wide(engine), wide(engine), low, high, unit(engine)};
    for (std::size_t slot = 0; slot < input_count; ++slot) {
      inputs[slot * count + index] = values[slot];
    }
  }
  return inputs;
}

template <typename Real>
Inputs inputs_at(const std::vector<Real>& inputs, const Case& one, std::size_t index,
                 std::size_t width) {
  const auto value = [&](std::size_t slot, const char* scalar_name) -> Exact {
    const bool is_scalar = std::string_view(one.call).find(scalar_name) != std::string_view::npos;
    return inputs[slot * work_items * width + (is_scalar ? index - index % width : index)];
  };
  return {value(0, "x0"), value(1, "y0"), value(2, "low0"), value(3, "high0"), value(4, "t0")};
}

template <typename Real>
std::string first_fault(const Case& one, const std::vector<Real>& inputs, const Real* results,
                        std::size_t width) {
  const auto tolerance = one.function->tolerance;
  for (std::size_t index = 0; index < work_items * width; ++index) {
    const Inputs in = inputs_at(inputs, one, index, width);
    const Exact expected = one.function->reference(in);
    const Exact allowed = tolerance ? tolerance(in) * std::numeric_limits<Real>::epsilon() : 0;
    if (!(std::abs(results[index] - expected) <= allowed)) {
      return formatted("%s is %.17g at element %zu, expected %.17Lg. ", one.call,
                       double{results[index]}, index, expected);
    }
  }
  return "";
}

template <typename Real>
void check_type(const OpenDevice& device, const char* scalar, Tally& tally) {
  const std::vector<Case> cases = all_cases();
  for (const std::size_t width : {1, 2, 3, 4, 8, 16}) {
    const std::string vector = scalar + (width == 1 ? "" : std::to_string(width));
    const std::size_t count = work_items * width;
    const std::vector<Real> inputs = random_inputs<Real>(count);
    const cl::Buffer in = device.upload(inputs);
    const cl::Buffer out = device.upload(std::vector<Real>(cases.size() * count, NAN));

    cl::Kernel kernel = build_kernel(device, cases, scalar, vector, width);
    set_arguments(kernel, in, out);
    device.queue.enqueueNDRangeKernel(kernel, cl::NullRange, {work_items});
    const std::vector<Real> results = device.download<Real>(out, cases.size() * count);

    std::string faults;
    for (std::size_t slot = 0; slot < cases.size(); ++slot) {
      faults += first_fault(cases[slot], inputs, &results[slot * count], width);
    }
    tally.record(formatted("%zu forms of the common functions on %s", cases.size(), vector.c_str()),
                 faults);
  }
}

}  // namespace

void check_common_functions(const OpenDevice& device, Tally& tally) {
  check_type<float>(device, "float", tally);
  if (device.has_double()) {
    check_type<double>(device, "double", tally);
  }
}

}  // namespace weft
