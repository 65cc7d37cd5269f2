#include "tools/weft/trace/json.hpp"

#include <cinttypes>
#include <map>
#include <string>
#include <utility>

#include "common/text.hpp"
#include "tools/weft/text.hpp"

namespace weft {
namespace {

using timeline::Kind;

/// The format has only threads, so a queue poses as one, with an id past any that Linux gives.
constexpr std::uint64_t first_queue_track = 10'000'000;

std::string microseconds(std::uint64_t nanoseconds) {
  return formatted("%" PRIu64 ".%03" PRIu64, nanoseconds / 1000, nanoseconds % 1000);
}

/// The members that put an event on the entry's track, at its start.
std::string position_of(const Entry& entry) {
  const std::uint64_t track = entry.queue != 0 ? first_queue_track + entry.queue : entry.thread;
  return formatted(R"("pid":%u,"tid":%)" PRIu64 R"(,"ts":%s)", entry.process, track,
                   microseconds(entry.begin).c_str());
}

class Writer {
 public:
  Writer(std::span<const Entry> entries, OutputFile& file) : file_(file) {
    for (const Entry& entry : entries) {
      if (entry.is_command()) {
        commands_[{entry.process, entry.command}] = &entry;
      }
    }
  }

  void write(const Entry& entry) {
    switch (entry.kind) {
      case Kind::call: return slice("api", entry);
      case Kind::build: return slice("build", entry);
      case Kind::kernel: return slice("kernel", entry);
      case Kind::transfer: return slice("command", entry);
      case Kind::queue: return name_queue(entry);
      case Kind::enqueue: return arrow("enqueue", &entry, command(entry, entry.command));
      case Kind::dependency:
        return arrow("dependency", command(entry, entry.amount), command(entry, entry.command));
    }
  }

 private:
  /// Null for a command that never ran.
  const Entry* command(const Entry& neighbour, std::uint64_t number) const {
    const auto found = commands_.find({neighbour.process, number});
    return found != commands_.end() ? found->second : nullptr;
  }

  void event(const char* phase, const char* category, std::string_view name, const Entry& entry,
             const std::string& rest) {
    file_.write(std::exchange(separator_, ",\n"));
    file_.write(formatted(R"({"ph":"%s","cat":"%s","name":%s,%s,%s})", phase, category,
                          json_string(name).c_str(), position_of(entry).c_str(), rest.c_str()));
  }

  void slice(const char* category, const Entry& entry) {
    std::string rest = R"("dur":)" + microseconds(entry.end - entry.begin);
    if (entry.amount != 0) {
      rest += R"(,"args":{"bytes":)" + std::to_string(entry.amount) + "}";
    }
    event("X", category, entry.name, entry, rest);
  }

  void name_queue(const Entry& entry) {
    const std::string name =
        "queue " + std::to_string(entry.queue) + ": " + std::string(entry.name);
    event("M", "queue", "thread_name", entry, R"("args":{"name":)" + json_string(name) + "}");
  }

  /// Each end binds to the slice that encloses it.
  void arrow(const char* name, const Entry* from, const Entry* to) {
    if (from != nullptr && to != nullptr) {
      const std::string id = R"("id":)" + std::to_string(++arrow_count_);
      event("s", name, name, *from, id);
      event("f", name, name, *to, id + R"(,"bp":"e")");
    }
  }

  OutputFile& file_;
  std::map<std::pair<std::uint32_t, std::uint64_t>, const Entry*> commands_;
  const char* separator_ = "\n";
  std::uint64_t arrow_count_ = 0;
};

}  // namespace

void write_trace_events(std::span<const Entry> entries, OutputFile& file) {
  file.write(R"({"displayTimeUnit":"ns","traceEvents":[)");
  Writer writer(entries, file);
  for (const Entry& entry : entries) {
    writer.write(entry);
  }
  file.write("\n]}\n");
}

}  // namespace weft
