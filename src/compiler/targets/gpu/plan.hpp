// The ways in which a kernel's work-items can be dealt to threads and blocks.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/job.hpp"
#include "compiler/targets/gpu/hardware.hpp"

namespace weft::gpu {

struct Survey;

/// The default is the plain mapping: a thread for each work-item, a block for each group.
struct Plan {
  /// Blocks tile the range of work-items, whatever its groups are.
  bool flat = false;
  /// As KernelCode::block_threads.
  std::array<std::uint32_t, 3> threads{};
  /// Work-items that a thread runs, in each dimension. Unless flat, they are of one group.
  std::array<std::uint32_t, 3> items{1, 1, 1};
  /// A thread's work-items are neighbours in x, which allows wide loads. Otherwise they are a
  /// block's width apart, which keeps a warp's narrow accesses together. In y they always touch.
  bool adjacent = true;
  /// Groups, neighbours in x, that a block runs. A thread has the same local id in all of them.
  std::uint32_t groups = 1;
  /// If not 0, a warp runs only so many work-items of a group, and its other lanes do nothing.
  std::uint32_t busy_lanes = 0;
  /// Blocks that a multiprocessor must be able to hold at once, which bounds a thread's registers.
  /// With 0, the driver's assembler weighs the two.
  std::uint32_t resident_blocks = 0;
  /// Each turn of a loop over tiles starts the loads of the next, at the price of their registers.
  bool loads_ahead = false;
  /// Tiles go to local memory without passing through registers.
  bool copies_asynchronously = false;
  /// Among much logic, sums are made by the multiplier, at the price of more instructions.
  bool adds_on_multiplier = false;

  std::uint32_t items_per_thread() const { return items[0] * items[1] * items[2] * groups; }
  std::uint32_t block_size() const { return threads[0] * threads[1] * threads[2]; }

  bool operator==(const Plan&) const = default;
};

/// What an untuned variant follows.
Plan plain_plan(const Survey& survey, const Job& job, const Hardware& hardware);

struct Plans {
  std::vector<Plan> legal;  ///< Likeliest first.
  /// The first so many, which include the plain one. Tests may ask for the others too.
  std::uint32_t worth_timing = 1;
};

Plans list_plans(const Survey& survey, const Job& job, const Hardware& hardware);

/// The largest block that the device may launch.
std::uint32_t most_threads(const Plan& plan, const LaunchFacts& facts);

/// As KernelCode::block_span.
std::array<std::uint32_t, 3> block_span(const Plan& plan);

/// The plan in words, for a remark.
std::string describe(const Plan& plan);

}  // namespace weft::gpu
