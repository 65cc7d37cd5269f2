// What all clEnqueue functions share: a queue, a wait list and an event.
#pragma once

#include <memory>
#include <vector>

#include "api/handles.hpp"
#include "runtime/event.hpp"
#include "runtime/memory.hpp"
#include "runtime/queue.hpp"

namespace weft {

/// Checks the queue and the wait list when it is made, so that `submit` refuses nothing.
class Enqueue {
 public:
  Enqueue(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list, cl_event* event);

  Queue& queue() const { return queue_; }
  bool has_waits() const { return !waits_.empty(); }

  // Each checks that the object is of that sort, and of the queue's context.
  Memory& memory(cl_mem handle) const;
  Memory& buffer(cl_mem handle) const;
  Memory& image(cl_mem handle) const;

  /// If it `blocks`, this returns when the command is complete, and throws if that has failed.
  void submit(cl_command_type type, std::unique_ptr<Work> work, bool blocks = false,
              Ordering ordering = {}) const;

 private:
  Queue& queue_;
  std::vector<Event*> waits_;
  cl_event* event_;
};

}  // namespace weft
