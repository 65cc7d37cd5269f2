// `weft trace`: a timeline of an unchanged program, and a summary of its time by kernel.
#include <cstdio>
#include <memory>
#include <optional>

#include "common/files.hpp"
#include "tools/weft/subcommands.hpp"
#include "tools/weft/trace/json.hpp"
#include "tools/weft/trace/summary.hpp"
#include "tools/weft/watched_run.hpp"

namespace weft {
namespace {

struct Request {
  std::string output;
  std::vector<std::string> words;
};

int trace(const Request& request) {
  // Opened first, so that a bad name does not cost a whole run.
  std::optional<OutputFile> file;
  if (!request.output.empty()) {
    file.emplace(request.output);
  }

  const WatchedRun run = run_watched(request.words, Setting::trace);
  const std::vector<Entry> entries = read_entries(run.journal);
  if (file) {
    write_trace_events(entries, *file);
    file->commit();
  }
  std::fputs(summarize(entries).c_str(), stderr);
  return run.status;
}

}  // namespace

void define_trace(Command& command) {
  const auto request = std::make_shared<Request>();
  command.text("-o,--output", "FILE", request->output,
               "Write the timeline here, as Trace Event JSON for ui.perfetto.dev");
  command.wraps(request->words);
  command.action = [request] { return trace(*request); };
}

}  // namespace weft
