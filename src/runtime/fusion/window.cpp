#include "runtime/fusion/window.hpp"

#include <cstring>

#include "programs/variants/facts.hpp"
#include "support/quick_hash.hpp"

namespace weft::fusion {
namespace {

/// Every other way to reach a buffer's bytes holds a reference to it, or has been excluded here.
bool is_released(const Memory& memory, std::uint32_t uses) {
  return memory.api_references() == 0 && memory.references() == uses &&
         memory.parent() == nullptr && memory.host_memory() == nullptr && memory.map_count() == 0;
}

}  // namespace

std::uint64_t hash_kernels(std::span<const Member> run) {
  QuickHash hash;
  for (const Member& member : run) {
    hash.add(member.launch->kernel_identity());
  }
  return hash.value();
}

void Window::look_at(std::span<const Member> members) {
  members_ = members;
  views_.clear();
  view_numbers_.clear();
  starts_.clear();
  key_.assign(1, members.size());
  for (const Member& member : members) {
    add(member);
  }
  describe_views();
}

void Window::add(const Member& member) {
  const Launch& launch = *member.launch;
  const LaunchBlock& range = launch.range();
  const Prospect::Knowledge* const known = launch.prospect().knowledge();
  key_.push_back(launch.kernel_identity());
  key_.push_back(range.work_dim | member.is_watched << 2 | member.is_profiled << 3 |
                 (known != nullptr) << 4 | has_uniform_groups(launch.range()) << 5 |
                 launch.reaches().size() << 6);
  for (std::uint32_t axis = 0; axis < range.work_dim; ++axis) {
    key_.push_back(range.global_size[axis]);
    key_.push_back(range.global_offset[axis]);
  }
  starts_.push_back(view_numbers_.size());
  for (const Launch::Reach& reach : launch.reaches()) {
    view_numbers_.push_back(view_for(reach));
    key_.push_back(std::uint64_t{reach.argument->offset} << 32 | view_numbers_.back());
  }
  if (known != nullptr) {
    for (const auto [offset, size] : known->telling_integers) {
      std::memcpy(&key_.emplace_back(), launch.arguments().data() + offset, size);
    }
  }
}

std::uint32_t Window::view_for(const Launch::Reach& reach) {
  // What a launch reads was most likely named just before.
  for (std::size_t index = views_.size(); index-- > 0;) {
    const Launch::Reach& other = *views_[index].reach;
    if (other.use.memory.get() == reach.use.memory.get() && other.pointer == reach.pointer &&
        other.block == reach.block) {
      ++views_[index].uses;
      return index;
    }
  }
  views_.push_back({&reach, 1});
  return views_.size() - 1;
}

void Window::describe_views() {
  for (std::size_t index = 0; index < views_.size(); ++index) {
    View& view = views_[index];
    const Launch::Reach& reach = *view.reach;
    view.is_released = reach.use.memory && is_released(*reach.use.memory, view.uses);
    const std::size_t overlaps = key_.size();
    key_.insert(key_.end(), {0, view.is_released, reach.addresses.size(),
                             reach.pointer - reach.addresses.begin});
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      if (const Launch::Reach& other = *views_[earlier].reach; other.overlaps(reach)) {
        ++key_[overlaps];
        if (other.root != reach.root) {
          view.is_tangled = views_[earlier].is_tangled = true;
        }
        key_.insert(key_.end(), {earlier, other.root != reach.root, reach.pointer - other.pointer});
      }
    }
  }
}

}  // namespace weft::fusion
