#include "devices/cpu/allocation.hpp"

#include <sys/mman.h>

#include <atomic>
#include <cstdlib>

#include "contract/launch.hpp"
#include "contract/opencl.hpp"
#include "support/arithmetic.hpp"
#include "support/error.hpp"
#include "support/pages.hpp"

namespace weft::cpu {
namespace {

constexpr std::uint64_t page = 4 << 10;
constexpr std::uint64_t huge_page = 2 << 20;
constexpr std::uint64_t more_than_any_machine = std::uint64_t{1} << 56;

void require_memory(bool found) {
  require(found, CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system has no memory of that size to give");
}

/// How far into its pages the next buffer starts. If all started on a boundary, then a[i], b[i] and
/// c[i] would compete for one set of each cache. The step moves through the sets of the first
/// level, and through those of the second too where pages are huge.
std::uint64_t next_stagger(bool in_huge_pages) {
  static std::atomic<std::uint32_t> count = 0;
  const std::uint64_t step = 9 * max_alignment + (in_huge_pages ? 2 * page : 0);
  return count.fetch_add(1, std::memory_order_relaxed) % 16 * step;
}

class HeapAllocation final : public Allocation {
 public:
  HeapAllocation(std::uint64_t bytes, std::uint64_t alignment, std::uint64_t stagger)
      : block_(std::calloc(alignment + stagger + bytes + max_alignment, 1)) {
    require_memory(block_);
    address = round_up(reinterpret_cast<std::uintptr_t>(block_), alignment) + stagger;
  }

  ~HeapAllocation() override { std::free(block_); }

 private:
  void* block_;
};

class HugeAllocation final : public Allocation {
 public:
  HugeAllocation(std::uint64_t bytes, std::uint64_t stagger)
      : pages_(huge_page + round_up(stagger + bytes + page, huge_page)) {
    require_memory(!pages_.empty());
    const std::uint64_t start =
        round_up(reinterpret_cast<std::uintptr_t>(pages_.data()), huge_page);
    address = start + stagger;

    // A last page that would be mostly empty is left to small ones.
    const std::uint64_t huge_pages = (stagger + bytes + huge_page / 2) / huge_page;
    madvise(reinterpret_cast<void*>(start), huge_pages * huge_page, MADV_HUGEPAGE);
  }

 private:
  Pages pages_;
};

}  // namespace

std::unique_ptr<Allocation> allocate_zeroed(MemoryKind kind, std::uint64_t bytes) {
  require_memory(bytes < more_than_any_machine);
  const bool is_huge = bytes >= huge_page / 2;
  // Hosts hand their own pointers to calls that want whole pages.
  const bool wants_page = kind != MemoryKind::device && bytes >= page;
  const std::uint64_t stagger = !wants_page && bytes >= 32 * page ? next_stagger(is_huge) : 0;
  if (is_huge) {
    return std::make_unique<HugeAllocation>(bytes, stagger);
  }
  return std::make_unique<HeapAllocation>(bytes, wants_page ? page : max_alignment, stagger);
}

}  // namespace weft::cpu
