// `weft explain FILE.cl` and `weft explain -- PROGRAM ARGS`.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <ranges>
#include <span>
#include <stdexcept>

#include "common/files.hpp"
#include "common/own_library.hpp"
#include "common/text.hpp"
#include "contract/launch.hpp"
#include "contract/targets.hpp"
#include "programs/build.hpp"
#include "programs/client/location.hpp"
#include "programs/client/pool.hpp"
#include "programs/il.hpp"
#include "tools/weft/explain/chains.hpp"
#include "tools/weft/explain/listing.hpp"
#include "tools/weft/explain/overview.hpp"
#include "tools/weft/explain/subjects.hpp"
#include "tools/weft/kernel_names.hpp"
#include "tools/weft/subcommands.hpp"
#include "tools/weft/text.hpp"
#include "tools/weft/watched_run.hpp"

namespace weft {
namespace {

struct Choices {
  std::string file;
  std::vector<std::string> words;
  std::string options;
  std::string target;
  std::string kernel;
  std::string emit;
  bool is_full = false;
  std::array<std::uint32_t, 3> local_size{};
  std::string output = "-";

  /// A real program may launch hundreds of kernels, of thousands of lines.
  bool wants_overview() const { return file.empty() && !is_full && kernel.empty() && emit.empty(); }
};

constexpr std::size_t kernels_in_overview = 3;
constexpr double least_share_in_overview = 1;  ///< In per cent.

std::array<std::uint32_t, 3> parse_local_size(std::string text) {
  std::ranges::replace(text, ',', 'x');
  std::array<std::uint32_t, 3> size = {1, 1, 1};
  std::size_t axis = 0;
  for (const auto part : std::views::split(text, 'x')) {
    if (axis == size.size()) {
      throw std::runtime_error("a group has at most three dimensions");
    }
    size[axis++] = parse_count({part.begin(), part.end()}, 1, max_group_size);
  }
  if (axis == 0) {
    throw std::runtime_error("no size is given");
  }
  if (size[0] * size[1] * size[2] > max_group_size) {
    throw std::runtime_error("a group has at most " + std::to_string(max_group_size) +
                             " work-items");
  }
  return size;
}

/// The compiler has one name for every source, since OpenCL gives it text and not a file.
std::string with_file_name(std::string text, const std::string& file) {
  if (!file.empty() && text.starts_with(source_name)) {
    text.replace(0, std::string_view(source_name).size(), file);
  }
  return text;
}

/// As one word of a build's options.
std::string include_option(const std::filesystem::path& folder) {
  std::string option = "-I\"";
  for (const char character : folder.string()) {
    option += character == '"' ? "\\\"" : std::string(1, character);
  }
  return option + "/.\"";
}

SharedModule build_file(const Choices& choices, DeviceKind device) {
  const std::string bytes = read_input(choices.file);
  const std::string options = choices.options +
                              (choices.emit.empty() ? " -gline-tables-only " : " ") +
                              include_option(std::filesystem::absolute(choices.file).parent_path());
  const BuildResult result = is_spirv(bytes)
                                 ? build_il(bytes, {}, options, device)
                                 : build_source(as_text(bytes, choices.file), options, device);
  for (const auto line : std::views::split(result.log, '\n')) {
    if (!line.empty()) {
      const std::string named = with_file_name({line.begin(), line.end()}, choices.file);
      std::fprintf(stderr, "%s\n", printable(named).c_str());
    }
  }
  if (!result.module) {
    throw std::runtime_error("cannot build " + choices.file);
  }
  return result.module;
}

std::string explain(const Subject& subject, const Choices& choices) {
  KernelRequest request = subject.request;
  request.wants_explanation = choices.emit.empty();
  request.output = choices.emit == "ir" ? Output::ir : Output::assembly;
  if (!choices.target.empty()) {
    request.target = target_named(choices.target);
  }
  Reply reply = ask_compiler({.kernel = request});
  const std::string name = printable(subject.title);
  if (!reply.kernel) {
    throw std::runtime_error("cannot compile kernel " + name + ": " + reply.error);
  }
  if (!choices.emit.empty()) {
    return reply.kernel->image;
  }

  for (SourcePlace& place : reply.explanation.listing) {
    place.file = with_file_name(place.file, choices.file);
  }
  for (Remark& remark : reply.explanation.remarks) {
    remark.file = with_file_name(remark.file, choices.file);
  }
  return "kernel " + name + " for " + request.target.instruction_set + subject.note + "\n" +
         (choices.wants_overview() ? overview : annotated_listing)(reply.explanation) + "\n";
}

std::size_t count_in_overview(std::span<const Subject> hottest_first) {
  const std::size_t count = std::ranges::count_if(
      hottest_first, [](const Subject& one) { return one.share >= least_share_in_overview; });
  return std::clamp<std::size_t>(count, 1, kernels_in_overview);
}

std::string words_on(std::span<const Subject> unshown) {
  double share = 0;
  for (const Subject& subject : unshown) {
    share += subject.share;
  }
  const std::string kernels = counted(unshown.size(), "other kernel");
  return unshown.empty() ? ""
                         : formatted("%s took %.1f%% of the time.\n\n", kernels.c_str(), share);
}

/// Nobody would type a C++ name whole, so any part of one will do.
bool is_called(const Subject& subject, const std::string& wanted) {
  const std::string& name = subject.request.signature.name;
  const std::string spelt = demangled(name);
  return name == wanted || subject.title == wanted || short_name(name) == wanted ||
         (spelt != name && spelt.find(wanted) != std::string::npos);
}

void write_all(std::vector<Subject> subjects, const Choices& choices, OutputFile& output,
               const std::string& if_none, const std::string& chains = "") {
  if (!choices.kernel.empty()) {
    std::erase_if(subjects,
                  [&](const Subject& subject) { return !is_called(subject, choices.kernel); });
  }
  if (subjects.empty()) {
    throw std::runtime_error(if_none + (choices.kernel.empty() ? "" : " named " + choices.kernel));
  }
  const std::size_t shown =
      choices.wants_overview() ? count_in_overview(subjects) : subjects.size();
  for (const Subject& subject : std::span(subjects).first(shown)) {
    output.write(explain(subject, choices));
  }
  output.write(words_on(std::span(subjects).subspan(shown)));
  if (choices.emit.empty() && choices.kernel.empty()) {
    output.write(chains);
  }
  if (choices.wants_overview()) {
    output.write(
        "The lines' shares are estimates. --kernel NAME lists one kernel whole, and --full all.\n");
  }
  output.commit();
}

int explain_file(const Choices& choices, OutputFile& output) {
  const Target target =
      target_named(choices.target.empty() ? host_instruction_sets().back().name : choices.target);
  const SharedModule module = build_file(choices, target.kind);
  write_all(subjects_of_module(*module, target, choices.local_size), choices, output,
            choices.file + " has no kernel");
  return 0;
}

int explain_run(const Choices& choices, OutputFile& output) {
  if (!choices.options.empty() || choices.local_size[0] != 0) {
    throw std::runtime_error("--options and --local-size are for a file; a program has its own");
  }
  const WatchedRun run = run_watched(choices.words, Setting::explain);
  const std::string failure =
      run.status != 0 ? formatted("failed with status %d, and ", run.status) : "";
  KernelTitles titles;
  std::vector<Subject> subjects = subjects_of_run(run.journal, titles);
  write_all(std::move(subjects), choices, output, "the program " + failure + "launched no kernel",
            describe_chains(run.journal, titles, choices.is_full));
  return run.status;
}

}  // namespace

void define_explain(Command& command) {
  const auto choices = std::make_shared<Choices>();
  command.text("FILE", "FILE", choices->file, "OpenCL C or SPIR-V, unless a program is to be run");
  command.text("--options", "TEXT", choices->options, "Build options for the file");
  command.parsed(
      "--target", "NAME",
      [choices](const std::string& name) { choices->target = target_named(name).instruction_set; },
      "sse4, avx2, avx512, neon, or a GPU such as sm_90. By default, this machine's");
  command.parsed(
      "--local-size", "X[,Y[,Z]]",
      [choices](const std::string& text) { choices->local_size = parse_local_size(text); },
      "The size of the groups that the file's kernels are launched in");
  command.text("--kernel", "NAME", choices->kernel, "Explain only this kernel");
  command.flag("--full", choices->is_full, "List every kernel of a program, with all its lines");
  command.text("--emit", "FORM", choices->emit, "Print only the code").one_of({"ir", "asm"});
  command.text("-o,--output", "FILE", choices->output, "Where to write");
  command.may_wrap(choices->words);
  command.action = [choices] {
    if (choices->file.empty() == choices->words.empty()) {
      throw std::runtime_error("give either a FILE or -- PROGRAM");
    }
    use_compiler_beside(own_library());
    OutputFile output(choices->output);
    return choices->file.empty() ? explain_run(*choices, output) : explain_file(*choices, output);
  };
}

}  // namespace weft
