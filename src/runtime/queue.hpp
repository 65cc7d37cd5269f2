// A command queue.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "runtime/aligned_bytes.hpp"
#include "runtime/context.hpp"
#include "runtime/event.hpp"

namespace weft {

namespace fusion {
class Fuser;
}

/// The newest launches of a queue, which wait a moment for more that they could be fused with.
struct Hold {
  std::size_t count = 0;
  std::size_t capacity = 0;         ///< It ends when it has so many.
  std::atomic<bool> is_on = false;  ///< A hint for those who do not have the scheduler's lock.
  bool has_timer = false;           ///< A runner is waiting for it to run out.
  // In nanoseconds.
  std::uint64_t since = 0;
  std::uint64_t latest = 0;  ///< When its newest launch came.
  std::uint64_t patience = 0;
  std::uint64_t pace = 0;  ///< How long the last hold lasted, for each of its launches.
};

/// The scheduler's part of a queue. All of it is under the scheduler's lock.
struct Agenda {
  explicit Agenda(Queue& queue) : queue(queue) {}

  Queue& queue;

  /// Commands that the device has not been given, oldest first, and the one that it is being given.
  Chain<Command, &Command::stage_link_> unissued;
  Chain<Command, &Command::ready_link_> ready;  ///< Those of them that wait for nothing.
  Command* barrier = nullptr;                   ///< The newest of them that holds later ones.
  Command* issuing = nullptr;
  bool is_orphaned = false;  ///< The thread that was issuing did not survive a fork.
  std::uint64_t last_sequence = 0;
  std::atomic<bool> has_unissued = false;  ///< A hint for those who do not hold the lock.
  Hold hold;

  /// Commands in an asynchronous stream, in its order.
  Chain<Command, &Command::stage_link_> in_flight;
  std::uint64_t last_ticket = 0;
  std::uint64_t reached_ticket = 0;   ///< The stream is known to have come this far.
  std::uint64_t observed_ticket = 0;  ///< Somebody must notice when it comes this far.
  bool is_watched = false;
  bool is_retiring = false;

  Link<Agenda> all_link;
  Link<Agenda> posted_link;
  bool is_posted = false;  ///< It is waiting for a runner.

  bool can_issue() const {
    return issuing == nullptr && !ready.empty() && unissued.size() > hold.count;
  }
  bool needs_timer() const { return hold.count != 0 && !hold.has_timer; }
  bool needs_watcher() const { return observed_ticket > reached_ticket && !is_watched; }
};

class Queue final : public Object {
 public:
  static constexpr ObjectKind kind = ObjectKind::queue;

  Queue(Context& context, LogicalDevice& device, cl_command_queue_properties flags,
        std::vector<cl_queue_properties> properties);
  ~Queue() override;

  const Context* owner() const override { return context_.get(); }
  void abandoned() override;

  Context& context() const { return *context_; }
  LogicalDevice& device() const { return *device_; }
  cl_command_queue_properties flags() const { return flags_; }
  void set_flags(cl_command_queue_properties flags) { flags_ = flags; }
  std::span<const cl_queue_properties> properties() const { return properties_; }
  bool is_in_order() const { return (flags_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }
  bool profiles() const { return (flags_ & CL_QUEUE_PROFILING_ENABLE) != 0; }

  /// Counts the queues of the process, for a trace.
  std::uint32_t number() const { return number_; }

  Space space() const { return space_; }
  bool is_host() const { return space_ == host_space; }
  Stream& stream() const { return *stream_; }
  Agenda& agenda() { return agenda_; }

  /// Whether a new command would have to wait for others to be issued, as things stand.
  bool has_backlog() const { return agenda_.has_unissued.load(std::memory_order_relaxed); }

  // These three belong to the command that is being issued.
  /// A copy of an argument block, aligned as a Stream wants it.
  std::span<std::byte> stage_arguments(std::span<const std::byte> arguments);
  std::span<std::byte> printf_buffer();
  fusion::Fuser& fuser() { return *fuser_; }

  /// Reports the exception being handled as the failure of a command, and returns its code.
  cl_int record_failure() noexcept;

  /// Notes that a command did not run, because an event in its wait list has failed.
  void record_skip(std::uint64_t sequence) noexcept;
  /// The application has learnt of that from the event of a command, which also stands for those
  /// before it.
  void forget_skip(std::uint64_t sequence) noexcept;

  /// Throws if a command has failed since the last call. Without this, an application that takes no
  /// events would read wrong results and never learn of it.
  void report_failure();

 private:
  Ref<Context> context_;
  Ref<LogicalDevice> device_;
  cl_command_queue_properties flags_;
  std::vector<cl_queue_properties> properties_;
  std::uint32_t number_;
  Space space_;
  std::unique_ptr<Stream> stream_;
  Agenda agenda_{*this};

  std::vector<AlignedBytes> staged_arguments_;
  std::unique_ptr<Allocation> printf_buffer_;
  std::unique_ptr<fusion::Fuser> fuser_;
  std::atomic<cl_int> unreported_failure_{CL_SUCCESS};
  std::atomic<std::uint64_t> last_skipped_ = 0;
};

inline constexpr std::size_t printf_buffer_bytes = 16 << 20;

}  // namespace weft
