// Memory straight from the operating system: zeroed, and free until it is touched.
#pragma once

#include <cstddef>
#include <utility>

namespace weft {

class Mapping {
 public:
  Mapping() = default;
  /// Empty if the system refuses.
  explicit Mapping(std::size_t size) noexcept;
  ~Mapping();

  Mapping(Mapping&& other) noexcept { *this = std::move(other); }
  Mapping& operator=(Mapping&& other) noexcept {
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
