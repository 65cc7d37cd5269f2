#include "tools/weft/explain/subjects.hpp"

#include <algorithm>
#include <cinttypes>
#include <list>
#include <map>
#include <stdexcept>

#include "common/text.hpp"
#include "contract/wire.hpp"
#include "programs/usage_journal.hpp"
#include "programs/variants/code_supply.hpp"
#include "support/journal.hpp"

namespace weft {
namespace {

struct Usage {
  const KernelRequest* latest = nullptr;
  std::uint64_t program = 0;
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

std::string usage_note(const Usage& usage, double share) {
  const auto time = static_cast<double>(usage.nanoseconds);
  const Variant& variant = usage.latest->variant;
  return formatted(": %.1f%% of kernel time, %.3f ms in %" PRIu64 " launch%s\n  last ran as %s%s",
                   share, time / 1e6, usage.launches, usage.launches == 1 ? "" : "es",
                   name_of(variant).c_str(), groups_note(variant.facts.local_size).c_str());
}

}  // namespace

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
                            .small_buffers = true,
                            .own_buffers = true};
    subjects.push_back({{module.ir, kernel, target, {.tier = Tier::tuned, .facts = facts}},
                        short_name(kernel.name),
                        groups_note(facts.local_size)});
  }
  return subjects;
}

std::vector<Subject> subjects_of_run(std::string_view journal, KernelTitles& titles) {
  std::list<KernelRequest> requests;
  std::map<std::pair<std::int32_t, std::uint64_t>, std::pair<const KernelRequest*, Usage*>> loaded;
  std::map<KernelName, Usage> kernels;
  std::uint64_t all_nanoseconds = 0;
  for (const std::string_view bytes : split_journal(journal)) {
    UsageRecord record = wire::decode<UsageRecord>(bytes).value_or(UsageRecord{});
    auto& [request, usage] = loaded[{record.process, record.code}];
    if (record.loaded) {
      request = &requests.emplace_back(std::move(*record.loaded));
      usage = &kernels[{request->signature.name, record.program}];
      usage->program = record.program;
    } else if (usage != nullptr) {
      titles.add(request->signature.name, usage->program);
      *usage = {request, usage->program, usage->launches + 1,
                usage->nanoseconds + record.nanoseconds};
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
    const double share = 100 * static_cast<double>(usage.nanoseconds) /
                         static_cast<double>(std::max<std::uint64_t>(all_nanoseconds, 1));
    subjects.push_back({*usage.latest, titles.of(usage.latest->signature.name, usage.program),
                        usage_note(usage, share), share});
  }
  return subjects;
}

}  // namespace weft
