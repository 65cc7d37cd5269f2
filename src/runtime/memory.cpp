// Makes memory objects and counts their mappings.
#include "runtime/memory.hpp"

#include <algorithm>

namespace weft {

Memory::Memory(Context& context, std::uint64_t size, void* host_memory, MemoryOptions options)
    : context_(context), size_(size), host_memory_(host_memory), options_(std::move(options)) {
  if (host_memory != nullptr && is_image()) {
    size_ = image().spanned_bytes();
  }
  storage_ = std::make_shared<Storage>(context, size_, host_memory);
}

Memory::Memory(Memory& parent, std::uint64_t offset, std::uint64_t size, MemoryOptions options)
    : context_(parent.context_),
      parent_(parent),
      storage_(parent.storage_),
      offset_(parent.offset_ + offset),
      size_(size),
      options_(std::move(options)) {
  if (parent.host_memory_ != nullptr) {
    host_memory_ = static_cast<std::byte*>(parent.host_memory_) + offset;
  }
}

void Memory::add_mapping(const Mapping& mapping) {
  const std::lock_guard lock(mutex_);
  mappings_.push_back(mapping);
}

std::optional<Mapping> Memory::take_mapping(const void* pointer) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(mappings_, pointer, &Mapping::pointer);
  if (found == mappings_.end()) {
    return std::nullopt;
  }
  const Mapping mapping = *found;
  mappings_.erase(found);
  return mapping;
}

std::size_t Memory::map_count() const {
  const std::lock_guard lock(mutex_);
  return mappings_.size();
}

}  // namespace weft
