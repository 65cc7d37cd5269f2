// The graph of commands: linking, issuing, ending and waiting.
#include "runtime/scheduler.hpp"

#include <pthread.h>

#include <chrono>
#include <memory>
#include <thread>

#include "runtime/trace.hpp"

namespace weft {
namespace {

/// About 10 MiB of commands.
constexpr std::size_t max_backlog = 16384;
/// A queue that stands still for this long may grow by one more step.
constexpr std::chrono::milliseconds backlog_patience{20};
constexpr std::size_t backlog_step = 512;

}  // namespace

Scheduler& scheduler() {
  // Never destroyed: runners may be at work while the process exits.
  static Scheduler* const instance = new Scheduler;
  return *instance;
}

Scheduler::Scheduler()
    : runners_(mutex_, [this](Lock& lock, Agenda& agenda) { serve(lock, agenda); }),
      callback_thread_(mutex_) {
  pthread_atfork([] { scheduler().mutex_.lock(); }, [] { scheduler().mutex_.unlock(); },
                 [] { scheduler().recover_from_fork(); });
}

/// The child has none of our threads. What they were running fails when its queue is waited for.
void Scheduler::recover_from_fork() {
  const Lock lock(mutex_, std::adopt_lock);
  std::construct_at(&ended_);
  runners_.forget_threads();
  callback_thread_.forget_thread();
  for (Agenda* agenda = agendas_.front(); agenda != nullptr; agenda = agendas_.after(*agenda)) {
    agenda->is_watched = false;
    agenda->is_retiring = false;
    agenda->hold.has_timer = false;
    agenda->is_orphaned = agenda->issuing != nullptr;
  }
}

void Scheduler::add(Agenda& agenda) {
  const Lock lock(mutex_);
  agendas_.push_back(agenda);
}

void Scheduler::remove(Agenda& agenda) {
  const Lock lock(mutex_);
  agendas_.erase(agenda);
  runners_.withdraw(agenda);
}

void Scheduler::enqueue(Command& command, std::span<Event* const> waits, bool blocks) {
  Agenda& agenda = command.queue().agenda();
  const Launch* const held = prepare_to_hold(command, waits);
  const bool is_quick = held == nullptr && !agenda.queue.stream().is_backed_up() &&
                        (!command.work_ || command.work_->is_quick(agenda.queue));
  command.edges_.resize(waits.size());
  if (trace::is_on()) {
    command.trace_id_ = trace::command_enqueued();
    for (const Event* const event : waits) {
      if (const Command* const earlier = event->command()) {
        trace::dependency(earlier->trace_id_, command.trace_id_);
      }
    }
  }

  Lock lock(mutex_);
  link(command, waits);
  held != nullptr ? hold(lock, command, *held) : end_hold(agenda);
  if (blocks) {
    wait(lock, command);
    return;
  }
  if (is_quick && agenda.can_issue() && agenda.ready.front() == &command) {
    issue_next(lock, agenda);
  }
  runners_.offer(agenda, Urgency::relaxed);
  if (agenda.unissued.size() >= max_backlog && agenda.unissued.size() % backlog_step == 0) {
    slow_down(lock, agenda);
  }
}

/// Keeps an application that never waits from filling its memory with commands. It is held up only
/// while the queue visibly moves, since the queue may in turn be waiting for the application.
void Scheduler::slow_down(Lock& lock, Agenda& agenda) {
  std::size_t backlog = agenda.unissued.size() + 1;
  while (agenda.unissued.size() > max_backlog / 2 && agenda.unissued.size() < backlog &&
         (agenda.issuing != nullptr || agenda.can_issue())) {
    backlog = agenda.unissued.size();
    lock.unlock();
    std::this_thread::sleep_for(backlog_patience);
    lock.lock();
  }
}

void Scheduler::link(Command& command, std::span<Event* const> waits) {
  Agenda& agenda = command.queue().agenda();
  command.retain();  // Until it ends.
  command.sequence_ = ++agenda.last_sequence;

  for (std::size_t index = 0; index < waits.size(); ++index) {
    depend(command, command.edges_[index], *waits[index]);
  }
  if (command.ordering_.follows_earlier) {
    command.unmet_ += agenda.unissued.empty() ? 0 : 1;  // Met when it comes to the front.
  } else if (agenda.barrier != nullptr) {
    depend(command, command.barrier_edge_, *agenda.barrier);
  }

  agenda.unissued.push_back(command);
  agenda.has_unissued.store(true, std::memory_order_relaxed);
  if (command.ordering_.holds_later) {
    agenda.barrier = &command;
  }
  if (command.unmet_ == 0) {
    agenda.ready.push_back(command);
  }
}

void Scheduler::depend(Command& command, Edge& edge, Event& event) {
  Command* const earlier = event.command();
  const bool shares_queue = earlier != nullptr && &earlier->queue() == &command.queue();
  if (event.has_ended() || (shares_queue && earlier->ticket_ != 0)) {
    if (event.status() < 0 || (shares_queue && earlier->error_ != CL_SUCCESS)) {
      command.error_ = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    return;
  }

  if (earlier != nullptr && follow_on_device(command, *earlier)) {
    return;
  }
  edge = {&command, event.dependents_};
  event.dependents_ = &edge;
  ++command.unmet_;
  if (!shares_queue) {
    observe(event);
  }
}

/// A command whose dependency has failed still takes its turn, and only then fails. So failure
/// needs no recursion, and leaves the queue's order intact.
void Scheduler::satisfy(const Edge& edge, bool failed) {
  Command& command = *edge.dependent;
  // A barrier only orders the commands that follow it. It is not in their wait lists.
  if (failed && &edge != &command.barrier_edge_) {
    command.error_ = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  }
  satisfy(command);
}

void Scheduler::satisfy(Command& command) {
  if (--command.unmet_ == 0) {
    Agenda& agenda = command.queue().agenda();
    agenda.ready.push_back(command);
    runners_.offer(agenda, Urgency::now);
  }
}

/// The caller keeps the queue alive, and offers the agenda to the runners when it leaves it.
void Scheduler::issue(Lock& lock, Agenda& agenda, Command& first) {
  if (first.error_ == CL_SUCCESS) {
    advance(first, CL_RUNNING);
  }
  lock.unlock();
  first.issue();
  lock.lock();

  // Each command that it has absorbed becomes ready as the one before leaves.
  for (std::size_t left = first.absorbed_ + 1; left-- != 0;) {
    Command& command = *agenda.issuing;
    const bool is_host = agenda.queue.is_host();
    leave_unissued(agenda, command);
    is_host ? end(command, command.error_) : put_in_flight(agenda, command);
    agenda.issuing = left != 0 ? agenda.unissued.front() : nullptr;
    if (left != 0) {
      agenda.ready.erase(*agenda.issuing);
    }
    if (is_host) {
      release(lock, command);
    }
  }
}

void Scheduler::leave_unissued(Agenda& agenda, Command& command) {
  const bool was_front = agenda.unissued.front() == &command;
  agenda.unissued.erase(command);
  agenda.has_unissued.store(!agenda.unissued.empty(), std::memory_order_relaxed);
  if (agenda.barrier == &command) {
    agenda.barrier = nullptr;
  }
  Command* const front = agenda.unissued.front();
  if (was_front && front != nullptr && front->ordering_.follows_earlier) {
    satisfy(*front);
  }
}

/// Statuses count down, from CL_QUEUED to CL_COMPLETE and on to the errors.
void Scheduler::advance(Event& event, cl_int status) {
  event.status_.store(status, std::memory_order_release);
  for (auto next = event.callbacks_.begin(); next != event.callbacks_.end();) {
    const auto callback = next++;
    if (status <= callback->status) {
      callback->status = status < 0 ? status : callback->status;
      callback_thread_.post(event.callbacks_, callback);
    }
  }
}

void Scheduler::end(Event& event, cl_int status) {
  advance(event, status);

  // The list is newest first, and commands should become ready in the order they were enqueued.
  Edge* oldest = nullptr;
  while (Edge* const edge = event.dependents_) {
    event.dependents_ = std::exchange(edge->next, oldest);
    oldest = edge;
  }
  for (const Edge* edge = oldest; edge != nullptr; edge = edge->next) {
    satisfy(*edge, status < 0);
  }

  if (event.is_awaited_) {
    ended_.notify_all();
  }
}

void Scheduler::release(Lock& lock, const Object& object) {
  if (!object.release_unless_last()) {
    lock.unlock();
    object.release();
    lock.lock();
  }
}

void Scheduler::serve(Lock& lock, Agenda& agenda) {
  while (agenda.can_issue() || agenda.needs_watcher() || agenda.needs_timer()) {
    if (agenda.can_issue()) {
      issue_next(lock, agenda);
    } else if (agenda.needs_timer()) {
      time_hold(lock, agenda);
    } else {
      watch(lock, agenda);
    }
  }
}

void Scheduler::wait(Event& event) {
  if (!event.has_ended()) {
    Lock lock(mutex_);
    wait(lock, event);
  }
}

void Scheduler::wait(Lock& lock, Event& event) {
  Command* const command = event.command();
  while (!event.has_ended()) {
    if (command != nullptr && help(lock, *command)) {
      continue;
    }
    observe(event);
    runners_.hurry();
    event.is_awaited_ = true;
    ended_.wait(lock);
  }
  if (command != nullptr) {
    runners_.offer(command->queue().agenda(), Urgency::relaxed);
  }
}

/// Takes one step towards the end of `command` on this thread, if there is one to take.
bool Scheduler::help(Lock& lock, Command& command) {
  Agenda& agenda = command.queue().agenda();
  end_hold(agenda);
  if (std::exchange(agenda.is_orphaned, false)) {
    leave_unissued(agenda, *agenda.issuing);
    end(*std::exchange(agenda.issuing, nullptr), CL_OUT_OF_RESOURCES);
    return true;
  }
  if (command.ticket_ == 0 && agenda.can_issue() &&
      agenda.ready.front()->sequence_ <= command.sequence_) {
    issue_next(lock, agenda);
    return true;
  }

  runners_.offer(agenda, Urgency::now);
  if (command.ticket_ > agenda.reached_ticket) {
    await_stream(lock, agenda, command);
    return true;
  }
  return false;
}

void Scheduler::flush(Agenda& agenda) {
  let_go(agenda);
  const Lock lock(mutex_);
  if (Command* const last =
          agenda.unissued.empty() ? agenda.in_flight.back() : agenda.unissued.back()) {
    observe(*last);
  }
}

void Scheduler::finish(Agenda& agenda) {
  Lock lock(mutex_);
  finish(lock, agenda);
}

/// Waits for the commands enqueued so far, and not for those that other threads add meanwhile.
void Scheduler::finish(Lock& lock, Agenda& agenda) {
  const std::uint64_t last = agenda.last_sequence;
  while (!agenda.unissued.empty() && agenda.unissued.front()->sequence_ <= last) {
    Command* newest = agenda.unissued.back();
    while (newest->sequence_ > last) {
      newest = agenda.unissued.before(*newest);
    }
    retain_and_wait(lock, *newest);
  }
  drain_stream(lock, agenda);
}

void Scheduler::drain_stream(Lock& lock, Agenda& agenda) {
  if (!agenda.in_flight.empty()) {
    retain_and_wait(lock, *agenda.in_flight.back());
  }
}

void Scheduler::retain_and_wait(Lock& lock, Command& command) {
  command.retain();
  wait(lock, command);
  release(lock, command);
}

void Scheduler::finish(const Context& context) {
  for (const Ref<Queue>& queue : busy_queues(context)) {
    finish(queue->agenda());
  }
}

void Scheduler::drain_streams(const Context& context) {
  for (const Ref<Queue>& queue : busy_queues(context)) {
    let_go(queue->agenda());
    Lock lock(mutex_);
    drain_stream(lock, queue->agenda());
  }
}

std::vector<Ref<Queue>> Scheduler::busy_queues(const Context& context) {
  std::vector<Ref<Queue>> busy;
  const Lock lock(mutex_);
  for (Agenda* agenda = agendas_.front(); agenda != nullptr; agenda = agendas_.after(*agenda)) {
    const bool has_commands = !agenda->unissued.empty() || !agenda->in_flight.empty();
    if (has_commands && agenda->queue.owner() == &context) {
      busy.emplace_back(agenda->queue);
    }
  }
  return busy;
}

void Scheduler::poll(Event& event) {
  if (!event.has_ended()) {
    const Lock lock(mutex_);
    observe(event);
    runners_.hurry();
  }
}

bool Scheduler::settle(Event& event, cl_int status) {
  const Ref<Event> kept = event;  // Whoever sees the status may release the event.
  const Lock lock(mutex_);
  if (event.has_ended()) {
    return false;
  }
  end(event, status);
  return true;
}

void Scheduler::add_callback(Event& event, cl_int status, std::function<void(cl_int)> call) {
  EventCallbacks added;
  added.push_back({status, std::move(call), event});

  const Lock lock(mutex_);
  callback_thread_.expect();
  event.callbacks_.splice(event.callbacks_.end(), added);
  advance(event, event.status());
  observe(event);
}

}  // namespace weft
