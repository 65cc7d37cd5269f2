#include "support/pages.hpp"

#include <sys/mman.h>

namespace weft {

Pages::Pages(std::size_t size) noexcept {
  void* data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data != MAP_FAILED) {
    data_ = static_cast<std::byte*>(data);
    size_ = size;
  }
}

Pages::~Pages() {
  if (!empty()) {
    munmap(data_, size_);
  }
}

}  // namespace weft
