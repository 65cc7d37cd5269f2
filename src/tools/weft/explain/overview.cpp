#include "tools/weft/explain/overview.hpp"

#include <algorithm>
#include <ranges>

#include "common/text.hpp"
#include "tools/weft/explain/listing.hpp"
#include "tools/weft/text.hpp"

namespace weft {
namespace {

constexpr std::size_t most_lines = 3;
constexpr double least_share = 0.01;  ///< Of the cost of the user's dearest line.
constexpr std::size_t most_remarks = 2;
constexpr std::size_t most_characters = 80;

/// What has a cure is mostly done lane by lane, at about this many instructions' cost.
constexpr std::uint64_t cost_of_a_fault = 16;

/// More than a few operators and subscripts come to.
constexpr std::size_t long_line_instructions = 24;

struct Line {
  const LineWork* work;
  std::vector<Remark> faults;

  double cost() const {
    return static_cast<double>(work->instructions + work->runs * faults.size() * cost_of_a_fault);
  }
};

std::vector<Line> dearest_first(const Explanation& explanation) {
  const RemarksByLine remarks = by_line(explanation.remarks);
  std::vector<Line> lines;
  for (const LineWork& work : explanation.work) {
    Line& line = lines.emplace_back(&work);
    if (const auto here = remarks.find({work.file, work.line});
        work.line != 0 && here != remarks.end()) {
      std::ranges::copy_if(here->second, std::back_inserter(line.faults),
                           [](const Remark& remark) { return !remark.advice.empty(); });
    }
  }
  std::ranges::sort(lines, std::greater(), &Line::cost);
  return lines;
}

std::string source_of(const LineWork& work, const Explanation& explanation) {
  const auto place = std::ranges::find_if(explanation.listing, [&](const SourcePlace& other) {
    return other.line == work.line && other.file == work.file;
  });
  const std::string text = place != explanation.listing.end() ? printable(place->text) : "";
  const std::string code = text.substr(std::min(text.find_first_not_of(' '), text.size()));
  const std::string shown = excerpt(code, most_characters);
  return shown.size() < code.size() ? shown + "..." : shown;
}

/// For a line that the compiler found no fault with.
const char* advice_on_plain_work(std::size_t instructions, std::uint32_t loops) {
  if (instructions >= long_line_instructions) {
    return "split the line to see its dearest part, such as a division or a function that has a "
           "native_ form";
  }
  return loops != 0 ? "run it less often, as by keeping in a variable what later turns need again"
                    : "it is as cheap as it can be, so only fewer work-items would help";
}

std::string causes_of(Line line) {
  const std::string margin(8, ' ');
  if (line.faults.empty()) {
    const LineWork& work = *line.work;
    const std::size_t each = work.instructions / std::max<std::uint64_t>(work.runs, 1);
    const std::string loops = work.loops == 0 ? "" : ", inside " + counted(work.loops, "loop");
    const std::string cause =
        "about " + counted(std::max<std::size_t>(each, 1), "instruction") + loops;
    line.faults.push_back({.text = cause, .advice = advice_on_plain_work(each, work.loops)});
  }
  line.faults.resize(std::min(line.faults.size(), most_remarks));
  return worded(line.faults, margin);
}

}  // namespace

std::string overview(const Explanation& explanation) {
  std::vector<Remark> general = by_line(explanation.remarks)[{}];
  // The first says how work-items were mapped to lanes or to threads.
  std::erase_if(general, [first = general.empty() ? "" : general.front().text](const Remark& one) {
    return one.advice.empty() && one.text != first;
  });
  std::string text = worded(general, "  ");

  const std::vector<Line> lines = dearest_first(explanation);
  if (lines.empty()) {
    return text + "  its binary or SPIR-V has no line numbers; build it with -g to get them\n";
  }
  double total = 0;
  double dearest = 0;
  for (const Line& line : lines) {
    total += line.cost();
    dearest = std::max(dearest, line.work->line != 0 ? line.cost() : 0);
  }
  // A closing brace stands for a loop's jump back, which nobody can change.
  const auto has_code = [&](const Line& line) { return source_of(*line.work, explanation) != "}"; };
  for (const Line& line : lines | std::views::filter(has_code) | std::views::take(most_lines)) {
    if (line.cost() < least_share * dearest) {
      break;
    }
    text += formatted("  %3.0f%%  ", 100 * line.cost() / total);
    if (line.work->line == 0) {
      text += "SYCL's own code around the kernel\n";
      continue;
    }
    text += formatted("%s:%u: %s\n", printable(line.work->file).c_str(), line.work->line,
                      source_of(*line.work, explanation).c_str());
    text += causes_of(line);
  }
  return text;
}

}  // namespace weft
