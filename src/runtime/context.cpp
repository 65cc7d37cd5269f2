// Sorts a context's devices into memory spaces.
#include "runtime/context.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace weft {

Context::Context(std::span<LogicalDevice* const> devices,
                 std::vector<cl_context_properties> properties, Listener listener)
    : properties_(std::move(properties)), listener_(std::move(listener)) {
  for (LogicalDevice* const device : devices) {
    if (contains(*device)) {
      continue;  // "Duplicate devices specified in devices are ignored."
    }
    devices_.emplace_back(device);
    if (device->traits().is_host) {
      host_device_ = &device->root().device();
    } else {
      gpus_.push_back(std::make_unique<Gpu>());
      gpus_.back()->device = &device->device();
    }
  }
  require(space_count() <= max_spaces, CL_OUT_OF_RESOURCES, "a context can have at most 63 GPUs");
}

bool Context::contains(const LogicalDevice& device) const {
  return std::ranges::find(devices_, &device, &Ref<LogicalDevice>::get) != devices_.end();
}

std::uint64_t Context::max_allocation_bytes() const {
  std::uint64_t largest = 0;
  for (const Ref<LogicalDevice>& device : devices_) {
    largest = std::max(largest, device->traits().max_allocation_bytes);
  }
  return largest;
}

std::uint32_t Context::image_pitch_alignment() const {
  std::uint32_t largest = 1;
  for (const Ref<LogicalDevice>& device : devices_) {
    largest = std::max(largest, device->traits().image_pitch_alignment);
  }
  return largest;
}

Space Context::space_of(const LogicalDevice& device) const {
  for (Space index = 0; index < gpus_.size(); ++index) {
    if (gpus_[index]->device == &device.device()) {
      return index + 1;
    }
  }
  return host_space;
}

std::unique_ptr<Allocation> Context::allocate(Space space, std::uint64_t bytes) const {
  if (space != host_space) {
    return gpus_[space - 1]->device->allocate(MemoryKind::device, bytes);
  }
  return has_host_device() ? host_device_->allocate(MemoryKind::device, bytes)
                           : sharing_device().allocate(MemoryKind::host, bytes);
}

void Context::transfer(Space gpu, const Place& to, const Place& from, const Extent& extent) {
  Gpu& side = *gpus_[gpu - 1];
  const std::lock_guard lock(side.mutex);
  if (!side.transfers) {
    side.transfers = side.device->create_stream();
  }
  side.transfers->copy(to, from, extent);
  side.transfers->finish();
}

void Context::notify(const char* message) const {
  if (listener_) {
    listener_(message);
  }
}

}  // namespace weft
