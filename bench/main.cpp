// weft-bench                 lists the workloads
// weft-bench cpu|gpu NAME    runs one on the first such device; prints steady and cold seconds
// weft-bench cpu NAME N      runs an Nth of it, unchecked, and prints processor seconds
#include <cstdio>

#include "bench.hpp"

namespace weft {
namespace {

constexpr int skipped_status = 77;

const Workload& find_workload(const std::string& name) {
  for (const Workload& workload : all_workloads()) {
    if (workload.name == name) return workload;
  }
  throw std::runtime_error("no workload is called " + name);
}

int run(const std::vector<std::string>& arguments) {
  if (arguments.empty()) {
    for (const Workload& workload : all_workloads()) std::puts(workload.name);
    return 0;
  }
  if (arguments.size() < 2 || arguments.size() > 3 ||
      (arguments[0] != "cpu" && arguments[0] != "gpu")) {
    std::fputs("usage: weft-bench [cpu|gpu WORKLOAD [PART]]\n", stderr);
    return 2;
  }
  const Workload& workload = find_workload(arguments[1]);
  Bench bench(arguments[0] == "gpu" ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU);
  if (arguments.size() == 3) bench.part = std::stoul(arguments[2]);
  workload.run(bench);
  if (!bench.checked && bench.part == 0) throw std::runtime_error("the workload checked nothing");
  std::printf("%.9f %.6f\n", bench.seconds, bench.cold);
  return 0;
}

}  // namespace
}  // namespace weft

int main(int argc, char** argv) {
  try {
    return weft::run({argv + 1, argv + argc});
  } catch (const weft::Skipped& reason) {
    std::fprintf(stderr, "skipped: %s\n", reason.what());
    return weft::skipped_status;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "failed: %s\n", error.what());
    return 1;
  }
}
