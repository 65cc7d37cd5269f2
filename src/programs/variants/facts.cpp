// Reads facts off a launch, and tests them against later ones.
#include "programs/variants/facts.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>

#include "contract/image.hpp"
#include "support/quick_hash.hpp"

namespace weft {
namespace {

constexpr std::uint32_t dimensions = 3;

bool has_zero_offset(const LaunchDescription& launch) {
  return std::ranges::all_of(launch.block.global_offset, [](auto offset) { return offset == 0; });
}

bool has_small_ids(const LaunchDescription& launch) {
  for (std::uint32_t axis = 0; axis < dimensions; ++axis) {
    const std::uint64_t size = launch.block.global_size[axis];
    if (size >= small_id_limit || launch.block.global_offset[axis] >= small_id_limit - size) {
      return false;
    }
  }
  return true;
}

struct Flag {
  bool LaunchFacts::* fact;
  bool is_cheap;
  bool (*holds)(const LaunchDescription&);
};

constexpr Flag flags[] = {
    {&LaunchFacts::uniform_groups, true,
     [](const auto& launch) { return has_uniform_groups(launch.block); }},
    {&LaunchFacts::zero_offset, true, has_zero_offset},
    {&LaunchFacts::small_ids, true, has_small_ids},
    {&LaunchFacts::small_buffers, true, [](const auto& launch) { return launch.small_buffers; }},
    {&LaunchFacts::small_local, false,
     [](const auto& launch) { return launch.block.dynamic_local_bytes <= small_local_bytes; }},
    {&LaunchFacts::disjoint_buffers, false,
     [](const auto& launch) { return launch.disjoint_buffers; }},
    {&LaunchFacts::aligned_buffers, false,
     [](const auto& launch) { return launch.aligned_buffers; }},
    {&LaunchFacts::own_buffers, false, [](const auto& launch) { return launch.own_buffers; }},
};

/// The parts of an argument's slot that are worth knowing.
std::span<const IntegerField> telling_fields(const Argument& argument, bool cheap_only) {
  static constexpr IntegerField format[] = {{0, offsetof(ImageDescriptor, width)}};
  static constexpr IntegerField sampler[] = {{0, sizeof(std::uint32_t)}};
  switch (argument.kind) {
    case ArgumentKind::image: return format;
    case ArgumentKind::sampler: return sampler;
    default: return std::span(argument.integers).first(cheap_only ? 0 : argument.integers.size());
  }
}

std::uint64_t read(const LaunchDescription& launch, std::uint32_t offset, std::uint32_t size) {
  std::uint64_t value = 0;
  std::memcpy(&value, launch.arguments + offset, size);
  return value;
}

bool holds(const KnownBytes& known, const KernelSignature& kernel,
           const LaunchDescription& launch) {
  const std::uint32_t offset = kernel.arguments[known.argument].offset + known.offset;
  return read(launch, offset, known.size) == known.value;
}

LaunchFacts facts_of(const KernelSignature& kernel, const LaunchDescription& launch,
                     bool cheap_only) {
  LaunchFacts facts;
  // Work-items that may wait for one another keep their groups, even if they cannot see them.
  if (kernel.usage.groups || (kernel.usage.atomics && !cheap_only)) {
    facts.local_size = launch.block.local_size;
  }
  for (std::uint32_t axis = cheap_only ? launch.block.work_dim : 0; axis < dimensions; ++axis) {
    facts.global_size[axis] = launch.block.global_size[axis];
  }
  for (const Flag& flag : flags) {
    facts.*flag.fact = (flag.is_cheap || !cheap_only) && flag.holds(launch);
  }
  for (std::uint32_t index = 0; index < kernel.arguments.size(); ++index) {
    const Argument& argument = kernel.arguments[index];
    for (const auto [offset, size] : telling_fields(argument, cheap_only)) {
      facts.known.push_back({index, offset, size, read(launch, argument.offset + offset, size)});
    }
  }
  return facts;
}

}  // namespace

bool has_uniform_groups(const LaunchBlock& range) {
  const auto divides = [&](std::size_t axis) {
    return range.num_groups[axis] * range.local_size[axis] == range.global_size[axis];
  };
  return divides(0) && divides(1) && divides(2);
}

LaunchFacts cheap_facts(const KernelSignature& kernel, const LaunchDescription& launch) {
  return facts_of(kernel, launch, true);
}

LaunchFacts all_facts(const KernelSignature& kernel, const LaunchDescription& launch) {
  return facts_of(kernel, launch, false);
}

bool hold(const LaunchFacts& facts, const KernelSignature& kernel,
          const LaunchDescription& launch) {
  if (facts.local_size[0] != 0 && facts.local_size != launch.block.local_size) {
    return false;
  }
  for (std::uint32_t axis = 0; axis < dimensions; ++axis) {
    const std::uint64_t size = facts.global_size[axis];
    if (size != 0 && size != launch.block.global_size[axis]) {
      return false;
    }
  }
  const auto flag_holds = [&](const Flag& flag) {
    return !(facts.*flag.fact) || flag.holds(launch);
  };
  const auto bytes_hold = [&](const KnownBytes& known) { return holds(known, kernel, launch); };
  return std::ranges::all_of(facts.known, bytes_hold) && std::ranges::all_of(flags, flag_holds);
}

void weaken(LaunchFacts& facts, const KernelSignature& kernel, const LaunchDescription& launch) {
  if (facts.local_size != launch.block.local_size) {
    facts.local_size = {};
  }
  for (std::uint32_t axis = 0; axis < dimensions; ++axis) {
    if (facts.global_size[axis] != launch.block.global_size[axis]) {
      facts.global_size[axis] = 0;
    }
  }
  for (const Flag& flag : flags) {
    facts.*flag.fact = facts.*flag.fact && flag.holds(launch);
  }
  std::erase_if(facts.known,
                [&](const KnownBytes& known) { return !holds(known, kernel, launch); });
}

std::uint64_t fingerprint_of(const KernelSignature& kernel, const LaunchDescription& launch) {
  // A collision does no harm but to mistake which launches are hot.
  QuickHash fingerprint;
  for (std::uint32_t axis = 0; axis < dimensions; ++axis) {
    fingerprint.add(launch.block.global_size[axis]);
    fingerprint.add(launch.block.global_offset[axis] != 0 ? 1 : 0);
    fingerprint.add(kernel.usage.groups ? launch.block.local_size[axis] : 0);
  }
  for (const Argument& argument : kernel.arguments) {
    for (const auto [offset, size] : telling_fields(argument, false)) {
      fingerprint.add(read(launch, argument.offset + offset, size));
    }
  }
  return fingerprint.value();
}

std::uint64_t work_items_of(const LaunchDescription& launch) {
  const auto& [x, y, z] = launch.block.global_size;
  return x * y * z;
}

}  // namespace weft
