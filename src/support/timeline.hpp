// The records of a timeline, which the library writes and `weft trace` reads.
//
// Each goes to the file of WEFT_TRACE in one appending write. So processes can share the file, and
// one that crashes loses nothing.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/clock.hpp"

namespace weft::timeline {

enum class Kind : std::uint32_t {
  call,        ///< Of the API.
  build,       ///< A compilation, or a hit in the cache. If of a kernel, `amount` is as below.
  queue,       ///< A new queue, named after its device.
  enqueue,     ///< The moment at which `command` was enqueued.
  dependency,  ///< `command` waits for the command `amount`.
  kernel,      ///< A command that ran a kernel of the program that `amount` stands for.
  transfer,    ///< Any other command. It moved `amount` bytes.
};

/// The bytes of its name follow it.
struct Record {
  Kind kind = Kind::call;
  std::uint32_t name_size = 0;
  std::uint32_t process = 0;
  std::uint32_t thread = 0;
  std::uint64_t begin = 0;  ///< By nanoseconds_now.
  std::uint64_t end = 0;
  std::uint64_t queue = 0;  ///< Queues and commands are numbered within their process.
  std::uint64_t command = 0;
  std::uint64_t amount = 0;
};

/// The open file, or -1.
inline int descriptor = -1;

inline bool is_on() { return descriptor >= 0; }

/// Opens the file if WEFT_TRACE names one. Called once, as the platform is made.
void start();

/// Fills in the process, the thread and the size of the name.
void write(Record record, std::string_view name);

/// Records its own lifetime. The name must outlive it.
class Span {
 public:
  Span(Kind kind, std::string_view name)
      : kind_(kind), name_(name), begin_(is_on() ? nanoseconds_now() : 0) {}
  Span(const Span&) = delete;

  ~Span() {
    if (begin_ != 0) [[unlikely]] {
      write({.kind = kind_, .begin = begin_, .end = nanoseconds_now()}, name_);
    }
  }

  /// For a step whose outcome is known only at its end.
  void rename(std::string_view name) { name_ = name; }

 private:
  Kind kind_;
  std::string_view name_;
  std::uint64_t begin_;
};

}  // namespace weft::timeline
