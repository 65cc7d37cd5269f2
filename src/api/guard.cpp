// Finds who should hear of a failed call.
#include "api/guard.hpp"

#include "runtime/failure.hpp"

namespace weft {

cl_int report_failed_call(const char* call, const void* subject) noexcept {
  const Handle* const handle = find_handle(subject);
  return report_current_exception(call, handle != nullptr ? handle->object->owner() : nullptr);
}

}  // namespace weft
