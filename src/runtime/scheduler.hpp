// The one scheduler, for all queues of all devices.
//
// A command counts its unmet dependencies. At zero it is ready, and some thread issues it to its
// queue's stream: the enqueuing thread if that is quick, a thread that waits for it, or else a
// runner. A queue issues one command at a time, and different queues run side by side.
//
// On the CPU, issuing a command runs it. On a GPU it is then in flight, which is enough for later
// commands on the same device. The host learns of its end only when somebody cares: a thread waits
// for it, or it is observed by a callback, a query, a flush or another device's queue.
//
// Launches may be held back for a moment, so that several can be fused. The first of those then
// does the work of all, and the others end straight after it.
//
// One lock guards it all. No work runs, no object dies and no callback is called under it.
#pragma once

#include <condition_variable>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/callback_thread.hpp"
#include "runtime/event.hpp"
#include "runtime/queue.hpp"
#include "runtime/runners.hpp"

namespace weft {

class Scheduler {
 public:
  Scheduler();

  void add(Agenda& agenda);
  void remove(Agenda& agenda);

  /// If `blocks`, returns when the command has ended.
  void enqueue(Command& command, std::span<Event* const> waits, bool blocks);

  void flush(Agenda& agenda);
  void finish(Agenda& agenda);
  /// Finishes every queue of a context.
  void finish(const Context& context);
  /// Waits only for what a context's GPUs have been given, so never for the application.
  void drain_streams(const Context& context);

  /// Returns when the event has ended, well or badly. The caller keeps it alive.
  void wait(Event& event);

  /// The application has asked for the status, and may keep asking until it changes.
  void poll(Event& event);

  /// Ends a user event. Returns false if it had ended before.
  bool settle(Event& event, cl_int status);

  /// Calls `call` on another thread once the event has reached `status`, or has failed.
  void add_callback(Event& event, cl_int status, std::function<void(cl_int)> call);

 private:
  using Lock = std::unique_lock<std::mutex>;

  // The graph: scheduler.cpp.
  void link(Command& command, std::span<Event* const> waits);
  void depend(Command& command, Edge& edge, Event& event);
  void satisfy(const Edge& edge, bool failed);
  void satisfy(Command& command);
  void slow_down(Lock& lock, Agenda& agenda);
  void issue_next(Lock& lock, Agenda& agenda) { issue(lock, agenda, take_next(lock, agenda)); }
  void issue(Lock& lock, Agenda& agenda, Command& first);
  void leave_unissued(Agenda& agenda, Command& command);
  void advance(Event& event, cl_int status);
  void end(Event& event, cl_int status);
  void serve(Lock& lock, Agenda& agenda);
  void wait(Lock& lock, Event& event);
  bool help(Lock& lock, Command& command);
  void finish(Lock& lock, Agenda& agenda);
  void drain_stream(Lock& lock, Agenda& agenda);
  void retain_and_wait(Lock& lock, Command& command);
  std::vector<Ref<Queue>> busy_queues(const Context& context);
  static void release(Lock& lock, const Object& object);
  void recover_from_fork();

  // Commands in asynchronous streams: scheduler_streams.cpp.
  void put_in_flight(Agenda& agenda, Command& command);
  static bool follow_on_device(Command& command, Command& earlier);
  void end_leaders(Lock& lock, Agenda& agenda, std::uint64_t ticket);
  void observe(Event& event);
  void watch(Lock& lock, Agenda& agenda);
  void await_stream(Lock& lock, Agenda& agenda, const Command& command);
  void retire_reached(Lock& lock, Agenda& agenda);

  // Chains of launches: scheduler_fusion.cpp.
  static Launch* link_of_chain(const Command& command);
  const Launch* prepare_to_hold(Command& command, std::span<Event* const> waits);
  void hold(Lock& lock, Command& command, const Launch& launch);
  static void end_hold(Agenda& agenda);
  void let_go(Agenda& agenda);
  void let_go(Lock& lock, Agenda& agenda);
  static void time_hold(Lock& lock, Agenda& agenda);
  static Command& take_next(Lock& lock, Agenda& agenda);
  static void merge_window(Lock& lock, Agenda& agenda, Command& first);
  static void part_if_skipped(Lock& lock, Command& first);

  std::mutex mutex_;
  std::condition_variable ended_;
  Chain<Agenda, &Agenda::all_link> agendas_;
  Runners runners_;
  CallbackThread callback_thread_;
};

Scheduler& scheduler();

}  // namespace weft
