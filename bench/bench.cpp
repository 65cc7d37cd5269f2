#include "bench.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ctime>
#include <fstream>
#include <iterator>
#include <random>

namespace weft {
namespace {

constexpr int least_runs = 5;
constexpr double least_seconds = 0.8;
constexpr std::size_t random_samples = 500;

std::vector<Workload>& registered_workloads() {
  static std::vector<Workload> workloads;
  return workloads;
}

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Of a few runs, or of one if that is slow.
double least_processor_seconds(const std::function<void()>& run) {
  double least = INFINITY;
  for (int runs = 0; runs < least_runs && (runs == 0 || runs * least < least_seconds / 4); ++runs) {
    const std::clock_t start = std::clock();
    run();
    least = std::min(least, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return least;
}

cl_device_id first_device(cl_device_type type) {
  cl_uint count = 0;
  std::array<cl_platform_id, 16> platforms{};
  require_success(clGetPlatformIDs(platforms.size(), platforms.data(), &count), "clGetPlatformIDs");
  for (cl_uint i = 0; i < count && i < platforms.size(); ++i) {
    cl_device_id device = nullptr;
    if (clGetDeviceIDs(platforms[i], type, 1, &device, nullptr) == CL_SUCCESS) return device;
  }
  throw std::runtime_error("no such device");
}

template <class T>
T device_info(cl_device_id device, cl_device_info name) {
  T value{};
  require_success(clGetDeviceInfo(device, name, sizeof value, &value, nullptr), "clGetDeviceInfo");
  return value;
}

std::string read_kernel(const std::string& name) {
  const std::string path = KERNEL_FOLDER "/" + name + ".cl";
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::string build_log(cl_program program, cl_device_id device) {
  std::vector<char> log(1 << 16);
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size() - 1, log.data(), nullptr);
  return log.data();
}

}  // namespace

Family::Family(std::initializer_list<Workload> members) {
  registered_workloads().insert(registered_workloads().end(), members);
}

std::span<const Workload> all_workloads() { return registered_workloads(); }

void require_success(cl_int status, const char* call) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error(std::string(call) + " returned " + std::to_string(status));
}

Bench::Bench(cl_device_type type)
    : type(type),
      side(type == CL_DEVICE_TYPE_GPU ? 4 : 1),
      scale(side * side),
      device(first_device(type)) {
  cl_int status = CL_SUCCESS;
  context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
  require_success(status, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &status);
  require_success(status, "clCreateCommandQueue");
}

void Bench::require_double() const {
  if (!device_info<cl_device_fp_config>(device, CL_DEVICE_DOUBLE_FP_CONFIG)) {
    throw Skipped("no double");
  }
}

void Bench::require_images() const {
  if (!device_info<cl_bool>(device, CL_DEVICE_IMAGE_SUPPORT)) throw Skipped("no images");
}

cl_kernel Bench::build(const std::string& name, const std::string& options) {
  return build_as(name, "run_" + std::to_string(std::random_device{}()), options);
}

cl_kernel Bench::build_cached(const std::string& name) { return build_as(name, "run_0", ""); }

cl_kernel Bench::build_as(const std::string& name, const std::string& entry,
                          const std::string& options) {
  const std::string source = read_kernel(name);
  const std::string all_options = "-Drun=" + entry + " " + options;
  const char* text = source.c_str();

  const double start = now();
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context, 1, &text, nullptr, &status);
  require_success(status, "clCreateProgramWithSource");
  if (clBuildProgram(program, 1, &device, all_options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    throw std::runtime_error("the build failed: " + build_log(program, device));
  }
  cl_kernel kernel = clCreateKernel(program, entry.c_str(), &status);
  require_success(status, "clCreateKernel");
  cold += now() - start;
  return kernel;
}

cl_mem Bench::create_buffer(const void* contents, std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, &status);
  require_success(status, "clCreateBuffer");
  status = clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, contents, 0, nullptr, nullptr);
  require_success(status, "clEnqueueWriteBuffer");
  return buffer;
}

void Bench::read_buffer(cl_mem buffer, void* contents, std::size_t bytes) {
  const cl_int status =
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, contents, 0, nullptr, nullptr);
  require_success(status, "clEnqueueReadBuffer");
}

void Bench::launch(cl_kernel kernel, const Range& range) {
  std::array<std::size_t, 3> global{}, local{};
  std::ranges::copy(range.global, global.begin());
  std::ranges::copy(range.local, local.begin());
  for (std::size_t rest = part, axis = range.global.size(); rest > 1 && axis-- > 0;) {
    const std::size_t group = std::max<std::size_t>(local[axis], 1);
    const std::size_t cut = std::min(rest, global[axis] / group);
    global[axis] = global[axis] / group / cut * group;
    rest /= cut;
  }
  const cl_int status =
      clEnqueueNDRangeKernel(queue, kernel, range.global.size(), nullptr, global.data(),
                             range.local.empty() ? nullptr : local.data(), 0, nullptr, nullptr);
  require_success(status, "clEnqueueNDRangeKernel");
}

void Bench::finish() { require_success(clFinish(queue), "clFinish"); }

void Bench::time(const std::function<void()>& work) {
  const auto once = [&] {
    const double start = now();
    work();
    finish();
    return now() - start;
  };
  finish();
  const double first = once();
  if (part != 0) {
    seconds = least_processor_seconds(once);
    return;
  }
  seconds = first;
  const double end = now() + least_seconds;
  for (int runs = 0; runs < least_runs || now() < end; ++runs) seconds = std::min(seconds, once());
  cold += first - seconds;
}

void Bench::compare(std::size_t count, const Expected& actual, const Expected& expected,
                    Tolerance tolerance) {
  if (part != 0) return;
  std::random_device random;
  std::vector<std::size_t> indexes{0, count - 1};
  for (std::size_t i = 0; i < random_samples; ++i) indexes.push_back(random() % count);

  std::size_t wrong = 0;
  for (const std::size_t index : indexes) {
    const double want = expected(index);
    const double have = actual(index);
    if (std::abs(have - want) <= tolerance.error * std::max(1.0, std::abs(want))) continue;
    if (++wrong > tolerance.outliers * indexes.size()) {
      throw std::runtime_error("element " + std::to_string(index) + " is " + std::to_string(have) +
                               ", not " + std::to_string(want));
    }
  }
  checked = true;
}

}  // namespace weft
