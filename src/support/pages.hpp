// Memory straight from the operating system: zeroed, and free until it is touched.
#pragma once

#include <cstddef>
#include <utility>

namespace weft {

class Pages {
 public:
  Pages() = default;
  /// Empty if the system refuses.
  explicit Pages(std::size_t size) noexcept;
  ~Pages();

  Pages(Pages&& other) noexcept { *this = std::move(other); }
  Pages& operator=(Pages&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
  }

  std::byte* data() const { return data_; }
  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

 private:
  std::byte* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace weft
