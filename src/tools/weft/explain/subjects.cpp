#include "tools/weft/explain/subjects.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <list>
#include <map>
#include <stdexcept>

#include "contract/wire.hpp"
#include "programs/code_supply.hpp"
#include "programs/usage_journal.hpp"
#include "support/journal.hpp"

namespace weft {
namespace {

struct CpuTarget {
  std::string_view name;
  std::uint32_t lanes;
};

constexpr CpuTarget cpu_targets[] = {{"sse4", 4}, {"avx2", 8}, {"avx512", 16}, {"neon", 4}};

struct Usage {
  const KernelRequest* latest = nullptr;
  std::uint64_t launches = 0;
  std::uint64_t nanoseconds = 0;
};

std::string groups_note(const std::array<std::uint32_t, 3>& size) {
  if (size[0] == 0) {
    return "";
  }
  return ", in groups of " + std::to_string(size[0]) + "x" + std::to_string(size[1]) + "x" +
         std::to_string(size[2]);
}

std::string usage_note(const Usage& usage, std::uint64_t all_nanoseconds) {
  std::array<char, 128> note{};
  const auto time = static_cast<double>(usage.nanoseconds);
  std::snprintf(note.data(), note.size(), ": %.1f%% of kernel time, %.3f ms in %" PRIu64 " launch%s",
                100 * time / static_cast<double>(std::max<std::uint64_t>(all_nanoseconds, 1)),
                time / 1e6, usage.launches, usage.launches == 1 ? "" : "es");
  const Variant& variant = usage.latest->variant;
  return note.data() + ("\n  last ran as " + name_of(variant)) + groups_note(variant.facts.local_size);
}

}  // namespace

Target target_named(const std::string& name) {
  if (name.starts_with("sm_")) {
    return {.kind = DeviceKind::nvidia, .instruction_set = name, .sub_group_size = 32};
  }
  const auto* row = std::ranges::find(cpu_targets, name, &CpuTarget::name);
  if (row == std::end(cpu_targets)) {
    throw std::runtime_error("'" + name + "' is not a target: use sse4, avx2, avx512, neon, or a "
                             "GPU such as sm_90");
  }
  return {.instruction_set = name, .sub_group_size = row->lanes};
}

std::string name_of_host_target() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("x86-64-v4")) {
    return "avx512";
  }
  return __builtin_cpu_supports("x86-64-v3") ? "avx2" : "sse4";
#else
  return "neon";
#endif
}

std::vector<Subject> subjects_of_module(const Module& module, const Target& target,
                                        const std::array<std::uint32_t, 3>& local_size) {
  std::vector<Subject> subjects;
  for (const KernelSignature& kernel : module.kernels) {
    const bool has_own_size = kernel.required_local_size[0] != 0;
    const LaunchFacts facts{.local_size = has_own_size ? kernel.required_local_size : local_size,
                            .uniform_groups = true,
                            .zero_offset = true,
                            .small_ids = true,
                            .disjoint_buffers = true,
                            .aligned_buffers = true,
                            .small_buffers = true};
    subjects.push_back({{module.ir, kernel, target, {.tier = Tier::tuned, .facts = facts}},
                        groups_note(facts.local_size)});
  }
  return subjects;
}

std::vector<Subject> subjects_of_run(std::string_view journal) {
  std::list<KernelRequest> requests;
  std::map<std::pair<std::int32_t, std::uint64_t>, std::pair<const KernelRequest*, Usage*>> loaded;
  std::map<std::tuple<std::string, Target, std::string_view>, Usage> kernels;
  std::uint64_t all_nanoseconds = 0;
  for (const std::string_view bytes : split_journal(journal)) {
    UsageRecord record = wire::decode<UsageRecord>(bytes).value_or(UsageRecord{});
    auto& [request, usage] = loaded[{record.process, record.code}];
    if (record.loaded) {
      request = &requests.emplace_back(std::move(*record.loaded));
      usage = &kernels[{request->signature.name, request->target, request->ir}];
    } else if (usage != nullptr) {
      *usage = {request, usage->launches + 1, usage->nanoseconds + record.nanoseconds};
      all_nanoseconds += record.nanoseconds;
    }
  }

  std::vector<Usage> launched;
  for (const auto& [kernel, usage] : kernels) {
    if (usage.launches != 0) {
      launched.push_back(usage);
    }
  }
  std::ranges::sort(launched, std::greater(), &Usage::nanoseconds);
  std::vector<Subject> subjects;
  for (const Usage& usage : launched) {
    subjects.push_back({*usage.latest, usage_note(usage, all_nanoseconds)});
  }
  return subjects;
}

}  // namespace weft
