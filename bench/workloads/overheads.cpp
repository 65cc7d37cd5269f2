// What a program pays around its kernels: launches, copies and start-up.
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.hpp"

namespace weft {
namespace {

/// Times one launch of a tiny kernel, with a wait after every `batch` of them.
void time_launches(Bench& bench, int batch) {
  constexpr int launches = 1000;
  cl_kernel kernel = bench.build("increment");
  const auto counts = bench.zeros<int>(256);
  const Range range{{256}, {64}};
  int launched = 0;
  bench.time([&] {
    for (int i = 1; i <= launches; ++i, ++launched) {
      bench.bind(kernel, counts);
      bench.launch(kernel, range);
      if (i % batch == 0) bench.finish();
    }
  });
  bench.seconds /= launches;
  bench.check(counts, [&](int) { return launched; });
}

void overhead_launch_and_wait(Bench& bench) { time_launches(bench, 1); }
void overhead_launch_stream(Bench& bench) { time_launches(bench, 1000); }

/// 64 MiB from ordinary host memory to a buffer, through a kernel and back.
void overhead_round_trip(Bench& bench) {
  const int n = 1 << 24;
  const auto in = noise<int>(n, 0, 1e6);
  std::vector<int> out(n);
  cl_kernel kernel = bench.build("increment");
  cl_mem buffer = bench.zeros<int>(n).memory;
  bench.bind(kernel, buffer);
  bench.time([&] {
    cl_int status = clEnqueueWriteBuffer(bench.queue, buffer, CL_FALSE, 0, n * sizeof(int),
                                         in.data(), 0, nullptr, nullptr);
    require_success(status, "clEnqueueWriteBuffer");
    bench.launch(kernel, {{n}});
    status = clEnqueueReadBuffer(bench.queue, buffer, CL_TRUE, 0, n * sizeof(int), out.data(), 0,
                                 nullptr, nullptr);
    require_success(status, "clEnqueueReadBuffer");
  });
  bench.compare(n, [&](int i) { return out[i]; }, [&](int i) { return in[i] + 1; });
}

/// A whole small program, for overhead_start_up to run.
void hello(Bench& bench) {
  cl_kernel kernel = bench.build_cached("increment");
  const auto counts = bench.zeros<int>(256);
  bench.bind(kernel, counts);
  bench.launch(kernel, {{256}});
  bench.check(counts, [](int) { return 1; });
}

/// From the start of a process to its exit, with source that the implementation has seen before.
void overhead_start_up(Bench& bench) {
  const char* device = bench.type == CL_DEVICE_TYPE_GPU ? "gpu" : "cpu";
  const char* words[] = {"weft-bench", device, "hello", nullptr};
  bench.time([&] {
    pid_t child = 0;
    int status = -1;
    char** arguments = const_cast<char**>(words);
    if (posix_spawn(&child, "/proc/self/exe", nullptr, nullptr, arguments, environ) == 0) {
      waitpid(child, &status, 0);
    }
    if (status != 0) throw std::runtime_error("hello failed");
  });
  bench.checked = true;  // Every child checks its own result.
}

const Family family{
    {"overhead_launch_and_wait", overhead_launch_and_wait},
    {"overhead_launch_stream", overhead_launch_stream},
    {"overhead_round_trip", overhead_round_trip},
    {"hello", hello},
    {"overhead_start_up", overhead_start_up},
};

}  // namespace
}  // namespace weft
