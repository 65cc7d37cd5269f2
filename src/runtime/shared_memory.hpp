// Memory that the application holds by pointer: SVM, and Intel's unified shared memory.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "runtime/platform.hpp"
#include "runtime/stream.hpp"

namespace weft {

/// Commands keep the blocks that they are known to use, so an early free cannot harm the host.
struct SharedBlock {
  Ref<LogicalDevice> device;  ///< The one that it was made for, if any.
  std::unique_ptr<Allocation> allocation;
  MemoryKind kind = MemoryKind::shared;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  std::uint64_t flags = 0;  ///< A cl_mem_alloc_flags_intel.
  bool is_svm = false;      ///< It came from clSVMAlloc.

  bool is_on_gpu() const { return kind == MemoryKind::device && !device->traits().is_host; }

  bool holds(std::uint64_t first, std::uint64_t bytes) const {
    return bytes <= size && first - address <= size - bytes;
  }
};

/// A context's blocks, by address.
class SharedMemory {
 public:
  /// Completes `block` with memory from `maker`, and returns its address.
  void* allocate(Device& maker, SharedBlock block, std::uint64_t alignment);

  /// Returns false if no block starts at `pointer`.
  bool free(const void* pointer);

  /// The block that holds `pointer`, or null.
  std::shared_ptr<const SharedBlock> find(const void* pointer) const;

  std::size_t block_count() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<const SharedBlock>> blocks_;
};

}  // namespace weft
