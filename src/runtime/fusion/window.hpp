// The launches that are next in a queue, and the memory that they name.
#pragma once

#include <span>
#include <vector>

#include "runtime/launch.hpp"

namespace weft::fusion {

/// The most launches in a window.
inline constexpr std::size_t longest_window = 64;

/// A launch, and what the application may see of its command.
struct Member {
  Launch* launch = nullptr;
  bool has_event = false;
  bool is_watched = false;   ///< A callback, a query or another queue is waiting for its end.
  bool is_profiled = false;  ///< Its times may be asked for.
};

/// The same for all runs of the same kernels, whatever their ranges and arguments.
std::uint64_t hash_kernels(std::span<const Member> run);

/// One memory object or one pointer, however many arguments name it.
struct View {
  const Launch::Reach* reach = nullptr;  ///< The first of them.
  std::uint32_t uses = 0;
  /// The application has let go of it, so nothing after the window can read it.
  bool is_released = false;
  /// It overlaps a view of another root, whose addresses do not compare with its own.
  bool is_tangled = false;
};

/// One is kept for each queue, so that looking at launches seldom allocates.
class Window {
 public:
  /// They must outlive this look at them.
  void look_at(std::span<const Member> members);

  std::size_t size() const { return members_.size(); }
  const Member& member(std::size_t index) const { return members_[index]; }
  const Launch& launch(std::size_t index) const { return *members_[index].launch; }

  std::span<const View> views() const { return views_; }
  /// For each of a launch's reaches.
  std::span<const std::uint32_t> views_of(std::size_t index) const {
    return std::span(view_numbers_).subspan(starts_[index], launch(index).reaches().size());
  }

  /// All that a plan depends on. Addresses count only in how views overlap, and scalars only if
  /// they bear on where a kernel reads and writes.
  const std::vector<std::uint64_t>& key() const { return key_; }

 private:
  void add(const Member& member);
  std::uint32_t view_for(const Launch::Reach& reach);
  void describe_views();

  std::span<const Member> members_;
  std::vector<View> views_;
  std::vector<std::uint32_t> view_numbers_;
  std::vector<std::size_t> starts_;
  std::vector<std::uint64_t> key_;
};

}  // namespace weft::fusion
