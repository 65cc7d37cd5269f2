// Checks that every work-item runs once and knows where it is, whatever the size of its group.
#include "common/text.hpp"
#include "tools/weft/selftest/checks.hpp"

namespace weft {
namespace {

constexpr char source[] = R"(
  size_t from_group(uint axis) {
    return get_group_id(axis) * get_local_size(axis) + get_local_id(axis);
  }

  size_t linear(size_t x, size_t y, size_t z) {
    return (z * get_global_size(1) + y) * get_global_size(0) + x;
  }

  // Adding to -1 shows up a work-item that runs twice, as well as one that never does.
  kernel void write_id(global int* ids) {
    ids[linear(get_global_id(0), get_global_id(1), get_global_id(2))] +=
        1 + linear(from_group(0), from_group(1), from_group(2));
  })";

struct Launch {
  cl::NDRange items;
  cl::NDRange group;
};

std::string range_text(const cl::NDRange& range) {
  std::string text;
  for (std::size_t axis = 0; axis < range.dimensions(); ++axis) {
    text += (axis == 0 ? "" : "x") + std::to_string(range.get()[axis]);
  }
  return text;
}

std::string first_fault(const OpenDevice& device, cl::Kernel& kernel, const Launch& launch) {
  // The spare elements at the end must stay untouched.
  constexpr int spare = 64;
  const std::size_t* sizes = launch.items.get();
  const int count = static_cast<int>(sizes[0] * sizes[1] * sizes[2]);
  const cl::Buffer buffer = device.upload(std::vector<cl_int>(count + spare, -1));
  kernel.setArg(0, buffer);
  device.queue.enqueueNDRangeKernel(kernel, cl::NullRange, launch.items, launch.group);

  const std::vector<cl_int> ids = device.download<cl_int>(buffer, count + spare);
  for (int index = 0; index < count + spare; ++index) {
    if (const int expected = index < count ? index : -1; ids[index] != expected) {
      return formatted("element %d is %d, expected %d", index, ids[index], expected);
    }
  }
  return "";
}

}  // namespace

void check_group_sizes(const OpenDevice& device, Tally& tally) {
  const Launch launches[] = {
      {{3808}, {7}},           {{3808}, {17}},          {{3808}, {32}},
      {{68, 8}, {2, 2}},       {{68, 8}, {4, 4}},       {{68, 8}, {17, 4}},
      {{68, 8, 4}, {2, 2, 2}}, {{68, 8, 4}, {4, 4, 1}}, {{68, 8, 4}, {17, 4, 2}},
  };
  cl::Kernel kernel(device.build(source), "write_id");
  for (const Launch& launch : launches) {
    tally.record(range_text(launch.items) + " work-items in groups of " + range_text(launch.group),
                 first_fault(device, kernel, launch));
  }
}

}  // namespace weft
