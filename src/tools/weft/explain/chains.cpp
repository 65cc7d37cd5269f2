#include "tools/weft/explain/chains.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "contract/wire.hpp"
#include "programs/usage_journal.hpp"
#include "support/journal.hpp"
#include "tools/weft/text.hpp"

namespace weft {
namespace {

constexpr std::size_t joints_in_overview = 6;

std::string verdict_on(const Joint& joint) {
  if (joint.cut.empty()) {
    return "fused";
  }
  return (joint.is_tiled ? "tiled, but not fused: " : "not fused: ") + printable(joint.cut);
}

}  // namespace

std::string describe_chains(std::string_view journal, const KernelTitles& titles, bool is_full) {
  std::map<Joint, std::uint64_t> counts;
  for (const std::string_view bytes : split_journal(journal)) {
    if (const auto record = wire::decode<UsageRecord>(bytes); record && record->joint) {
      ++counts[*record->joint];
    }
  }
  std::vector<std::pair<Joint, std::uint64_t>> joints(counts.begin(), counts.end());
  std::ranges::sort(joints, [](const auto& one, const auto& other) {
    return std::tie(other.second, one.first) < std::tie(one.second, other.first);
  });
  joints.resize(is_full ? joints.size() : std::min(joints.size(), joints_in_overview));

  const auto title = [&](KernelName kernel) {
    return printable(titles.of(kernel.name, kernel.program));
  };
  std::string text;
  for (const auto& [joint, count] : joints) {
    text += "  " + title(joint.first) + ", then " + title(joint.second) + " (" +
            counted(count, "time") + "): " + verdict_on(joint) + "\n";
  }
  return text.empty() ? "" : "chains of launches, once they recur\n" + text + "\n";
}

}  // namespace weft
