// The life of an object.
#include "runtime/object.hpp"

namespace weft {

bool Object::release_unless_last() const {
  std::uint32_t count = references_.load(std::memory_order_relaxed);
  while (count > 1) {
    if (references_.compare_exchange_weak(count, count - 1, std::memory_order_acq_rel)) {
      return true;
    }
  }
  return false;
}

Handle* Object::publish(ObjectKind kind) {
  handle_ = open_handle(kind, *this);
  retain();
  return handle_;
}

void Object::destroy() const {
  // Destructors call the application, which must not be able to revive the object.
  if (handle_ != nullptr) {
    invalidate_handle(*handle_);
  }
  delete this;
}

Object::~Object() {
  if (handle_ != nullptr) {
    recycle_handle(*handle_);
  }
}

}  // namespace weft
