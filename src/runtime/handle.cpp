// The table of handles: blocks that double in size, and a queue of those that are free.
#include "runtime/handle.hpp"

#include <pthread.h>

#include <array>
#include <cstddef>
#include <mutex>

namespace weft {
namespace {

/// A freed handle is reused only after this many others, so that a stale one is told for a while.
constexpr std::size_t quarantine = 1024;

constexpr std::size_t block_size(std::size_t block) { return std::size_t{256} << block; }

struct Table {
  std::mutex mutex;
  const void* dispatch = nullptr;
  std::array<Handle*, 32> blocks{};
  std::atomic<std::size_t> block_count{0};
  std::size_t used_of_last_block = 0;

  Handle* oldest_free = nullptr;
  Handle* newest_free = nullptr;
  std::size_t free_count = 0;
};

constinit Table table;

Handle& take_fresh() {
  std::size_t count = table.block_count;
  if (count == 0 || table.used_of_last_block == block_size(count - 1)) {
    table.blocks[count] = new Handle[block_size(count)];
    table.used_of_last_block = 0;
    table.block_count = ++count;
  }
  Handle& handle = table.blocks[count - 1][table.used_of_last_block++];
  handle.dispatch = table.dispatch;
  return handle;
}

Handle& take_oldest_free() {
  Handle& handle = *table.oldest_free;
  table.oldest_free = handle.next_free;
  --table.free_count;
  return handle;
}

}  // namespace

void start_handles(const void* dispatch_table) {
  table.dispatch = dispatch_table;
  const auto unlock = [] { table.mutex.unlock(); };
  pthread_atfork([] { table.mutex.lock(); }, unlock, unlock);
}

Handle* open_handle(ObjectKind kind, Object& object) {
  const std::lock_guard lock(table.mutex);
  Handle& handle = table.free_count > quarantine ? take_oldest_free() : take_fresh();
  handle.object = &object;
  handle.api_references.store(1, std::memory_order_relaxed);
  handle.kind.store(kind, std::memory_order_release);
  return &handle;
}

void invalidate_handle(Handle& handle) {
  handle.kind.store(ObjectKind::none, std::memory_order_release);
  handle.generation.fetch_add(1, std::memory_order_relaxed);
}

void recycle_handle(Handle& handle) {
  const std::lock_guard lock(table.mutex);
  handle.object = nullptr;
  handle.next_free = nullptr;
  (table.free_count == 0 ? table.oldest_free : table.newest_free->next_free) = &handle;
  table.newest_free = &handle;
  ++table.free_count;
}

Handle* find_handle(const void* address) {
  const std::size_t count = table.block_count.load(std::memory_order_acquire);
  for (std::size_t block = 0; block < count; ++block) {
    const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(address) -
                                  reinterpret_cast<std::uintptr_t>(table.blocks[block]);
    if (offset < block_size(block) * sizeof(Handle) && offset % sizeof(Handle) == 0) {
      Handle& handle = table.blocks[block][offset / sizeof(Handle)];
      return handle.kind.load(std::memory_order_acquire) == ObjectKind::none ? nullptr : &handle;
    }
  }
  return nullptr;
}

void for_each_live_handle(const std::function<void(const Handle&)>& visit) {
  const std::size_t count = table.block_count;
  for (std::size_t block = 0; block < count; ++block) {
    for (std::size_t index = 0; index < block_size(block); ++index) {
      if (const Handle& handle = table.blocks[block][index]; handle.kind != ObjectKind::none) {
        visit(handle);
      }
    }
  }
}

}  // namespace weft
