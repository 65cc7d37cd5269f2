// The scheduler's dealings with asynchronous streams: who notices that a command has ended.
#include <algorithm>
#include <iterator>
#include <memory>
#include <vector>

#include "runtime/scheduler.hpp"

namespace weft {
namespace {

/// Every so many commands one is observed, so that a queue which is never waited for stays small.
constexpr std::uint64_t observation_interval = 4096;

}  // namespace

void Scheduler::put_in_flight(Agenda& agenda, Command& command) {
  command.ticket_ = ++agenda.last_ticket;
  agenda.in_flight.push_back(command);
  command.is_observed_ |= agenda.in_flight.size() % observation_interval == 0;
  if (command.is_observed_) {
    agenda.observed_ticket = command.ticket_;
  }

  // The stream keeps the order, so dependents in the same queue need wait no longer.
  Edge** link = &command.dependents_;
  while (Edge* const edge = *link) {
    if (&edge->dependent->queue() == &agenda.queue || follow_on_device(*edge->dependent, command)) {
      *link = edge->next;
      satisfy(*edge, command.error_ != CL_SUCCESS);
    } else {
      link = &edge->next;
    }
  }
}

/// A device can hold one of its streams behind another, which saves a trip through the host. It
/// returns false, and does nothing, unless `earlier` is in flight on the device of `command`.
bool Scheduler::follow_on_device(Command& command, Command& earlier) {
  Queue& queue = earlier.queue();
  if (earlier.ticket_ <= queue.agenda().reached_ticket || !earlier.end_fence_ ||
      earlier.error_ != CL_SUCCESS ||
      &queue.device().device() != &command.queue().device().device()) {
    return false;
  }
  command.leaders_.push_back({earlier, earlier.end_fence_});
  return true;
}

/// No command may be seen to end before those that it has waited for. The device is past the
/// leaders of all commands up to `ticket`, so ending them takes no time.
void Scheduler::end_leaders(Lock& lock, Agenda& agenda, std::uint64_t ticket) {
  std::vector<Ref<Event>> leaders;
  for (Command* command = agenda.in_flight.front();
       command != nullptr && command->ticket_ <= ticket;
       command = agenda.in_flight.after(*command)) {
    if (command->ticket_ > agenda.reached_ticket) {
      std::ranges::transform(command->leaders_, std::back_inserter(leaders),
                             &Command::Leader::event);
    }
  }
  if (leaders.empty()) {
    return;
  }
  for (const Ref<Event>& leader : leaders) {
    wait(lock, *leader);
  }
  lock.unlock();
  leaders.clear();
  lock.lock();
}

void Scheduler::observe(Event& event) {
  Command* const command = event.command();
  if (command == nullptr || command->has_ended()) {
    return;
  }
  Agenda& agenda = command->queue().agenda();
  command->is_observed_ = true;
  if (command->was_held_ && command->sequence_ + agenda.hold.count > agenda.last_sequence) {
    end_hold(agenda);
  }
  agenda.observed_ticket = std::max(agenda.observed_ticket, command->ticket_);
  runners_.offer(agenda, agenda.queue.is_host() ? Urgency::relaxed : Urgency::now);
}

void Scheduler::watch(Lock& lock, Agenda& agenda) {
  const Command* next = agenda.in_flight.front();
  while (!next->is_observed_ || next->ticket_ <= agenda.reached_ticket) {
    next = agenda.in_flight.after(*next);
  }
  agenda.is_watched = true;
  await_stream(lock, agenda, *next);
  agenda.is_watched = false;
}

/// Without a fence of the command's own, this waits for all that the stream has been given.
void Scheduler::await_stream(Lock& lock, Agenda& agenda, const Command& command) {
  std::shared_ptr<Fence> fence = command.end_fence_;
  const std::uint64_t ticket = fence ? command.ticket_ : agenda.last_ticket;

  lock.unlock();
  cl_int error = CL_SUCCESS;
  try {
    fence ? fence->wait() : agenda.queue.stream().finish();
  } catch (...) {
    error = agenda.queue.record_failure();
  }
  fence.reset();
  lock.lock();
  end_leaders(lock, agenda, ticket);

  if (error != CL_SUCCESS) {
    // A stream does not say which of its commands failed.
    for (Command* suspect = agenda.in_flight.front();
         suspect != nullptr && suspect->ticket_ <= ticket;
         suspect = agenda.in_flight.after(*suspect)) {
      if (suspect->ticket_ > agenda.reached_ticket) {
        suspect->error_ = error;
      }
    }
  }
  agenda.reached_ticket = std::max(agenda.reached_ticket, ticket);
  retire_reached(lock, agenda);
}

/// One thread at a time does this, so that commands end in the stream's order.
void Scheduler::retire_reached(Lock& lock, Agenda& agenda) {
  if (std::exchange(agenda.is_retiring, true)) {
    return;
  }
  while (!agenda.in_flight.empty() && agenda.in_flight.front()->ticket_ <= agenda.reached_ticket) {
    Command& command = *agenda.in_flight.front();
    lock.unlock();
    const cl_int status = command.retire();
    lock.lock();

    agenda.in_flight.erase(command);
    end(command, status);
    release(lock, command);
  }
  agenda.is_retiring = false;
}

}  // namespace weft
