// Keeps the blocks of shared memory.
#include "runtime/shared_memory.hpp"

#include "support/arithmetic.hpp"

namespace weft {

void* SharedMemory::allocate(Device& maker, SharedBlock block, std::uint64_t alignment) {
  const std::uint64_t slack = alignment > max_alignment ? alignment : 0;
  block.allocation = maker.allocate(block.kind, block.size + slack);
  block.address = round_up(block.allocation->address, slack == 0 ? 1 : alignment);

  const auto shared = std::make_shared<const SharedBlock>(std::move(block));
  const std::lock_guard lock(mutex_);
  blocks_.emplace(shared->address, shared);
  return pointer_to(shared->address);
}

bool SharedMemory::free(const void* pointer) {
  std::unique_lock lock(mutex_);
  const auto node = blocks_.extract(address_of(pointer));
  lock.unlock();
  return !node.empty();
}

std::shared_ptr<const SharedBlock> SharedMemory::find(const void* pointer) const {
  const std::lock_guard lock(mutex_);
  auto after = blocks_.upper_bound(address_of(pointer));
  if (after == blocks_.begin()) {
    return nullptr;
  }
  const std::shared_ptr<const SharedBlock>& block = std::prev(after)->second;
  return block->holds(address_of(pointer), 1) ? block : nullptr;
}

std::size_t SharedMemory::block_count() const {
  const std::lock_guard lock(mutex_);
  return blocks_.size();
}

}  // namespace weft
