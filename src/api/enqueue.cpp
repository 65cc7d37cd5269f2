// Hands a checked command to the scheduler.
#include "api/enqueue.hpp"

#include "runtime/scheduler.hpp"

namespace weft {

Enqueue::Enqueue(cl_command_queue queue, cl_uint wait_count, const cl_event* wait_list,
                 cl_event* event)
    : queue_(unwrap(queue)),
      waits_(unwrap_list(wait_count, wait_list, CL_INVALID_EVENT_WAIT_LIST,
                         CL_INVALID_EVENT_WAIT_LIST)),
      event_(event) {
  for (const Event* const wait : waits_) {
    require_same_context(*wait, queue_.context());
  }
}

Memory& Enqueue::memory(cl_mem handle) const {
  Memory& memory = unwrap(handle);
  require_same_context(memory, queue_.context());
  return memory;
}

Memory& Enqueue::buffer(cl_mem handle) const {
  Memory& buffer = memory(handle);
  require(!buffer.is_image(), CL_INVALID_MEM_OBJECT, "an image was given in place of a buffer");
  return buffer;
}

Memory& Enqueue::image(cl_mem handle) const {
  Memory& image = memory(handle);
  require(image.is_image(), CL_INVALID_MEM_OBJECT, "a buffer was given in place of an image");
  return image;
}

void Enqueue::submit(cl_command_type type, std::unique_ptr<Work> work, bool blocks,
                     Ordering ordering) const {
  const Ref command = make<Command>(queue_, type, std::move(work), ordering);
  const cl_event event = event_ != nullptr ? publish<cl_event>(command) : nullptr;
  try {
    scheduler().enqueue(*command, waits_, blocks);
    if (blocks) {
      queue_.report_failure();
      require(command->status() == CL_COMPLETE, command->status(),
              "the command failed, or one that it waited for");
    }
  } catch (...) {
    if (event != nullptr) {
      release_for_application(*command, CL_INVALID_EVENT);
    }
    throw;
  }
  if (event_ != nullptr) {
    *event_ = event;
  }
}

}  // namespace weft
