// What a thread needs to run kernels: local memory, scratch memory and a deep enough stack.
#pragma once

#include <cstddef>
#include <cstdint>

#include "contract/launch.hpp"
#include "support/pages.hpp"

namespace weft::cpu {

/// One for each thread that runs kernels, be it a worker or the host's. Freed when the thread ends.
class Workspace {
 public:
  /// The calling thread's, with at least this much room. Null if there is no memory for it, and
  /// then it stays as it was.
  static Workspace* prepare(std::uint64_t local_bytes, std::uint64_t scratch_bytes) noexcept;

  void call(CpuEntry entry, const LaunchBlock& launch, const std::byte* arguments, const Box& box);

 private:
  Workspace();

  bool reserve(std::uint64_t local_bytes, std::uint64_t scratch_bytes);
  bool stack_is_deep_enough() const;

  Pages arena_;
  std::byte* local_ = nullptr;
  std::byte* scratch_ = nullptr;

  std::uintptr_t stack_bottom_ = 0;
  std::size_t stack_size_ = 0;
  /// Hosts call from threads and coroutines whose stacks are too small for a kernel's frame.
  Pages spare_stack_;
  bool uses_spare_stack_ = false;
};

}  // namespace weft::cpu
