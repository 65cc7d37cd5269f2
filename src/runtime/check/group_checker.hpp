// Judges what the groups that one thread runs do, one group after another.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "runtime/check/attendance.hpp"
#include "runtime/check/objects.hpp"
#include "runtime/check/ordering.hpp"
#include "runtime/check/reports.hpp"

namespace weft::check {

/// What all threads of a launch share.
struct LaunchContext {
  const CheckTables& tables;
  const LaunchBlock& block;
  Objects objects;
  /// The kernel may rightly hold pointers to memory that is none of its arguments.
  bool has_indirect_access;
  History history;
};

class GroupChecker {
 public:
  explicit GroupChecker(LaunchContext& launch);

  /// These are the CheckHooks.
  bool access(Actor actor, std::uint32_t object, std::uint64_t offset, std::uint64_t detail) {
    enter(actor);
    const CheckedSite& site = launch_.tables.sites[actor.site];
    const std::optional<Shadow>& local = local_shadows_[object];
    const bool is_routine = local && site.kind == SiteKind::read &&
                            local->is_routine_read(offset, site.size, ordering_);
    return is_routine || examine(actor, object, offset, detail);
  }
  void event(Actor actor);

  /// Ends the last group.
  const Reports& finish();

 private:
  struct Access {
    Actor actor;
    const CheckedSite& site;
    std::uint32_t object;
    std::uint64_t position;  ///< From the start of the object.
    std::uint64_t size;
  };

  static std::uint32_t item_of(Actor actor) { return actor.work_item % max_group_size; }

  /// The kernel does not say when a group begins or a barrier is passed. Its next call shows it.
  void enter(Actor actor) {
    if (actor.work_item >> local_id_bits != group_) [[unlikely]] {
      begin_group(actor.work_item >> local_id_bits);
    } else if (attendance_.is_first_to_leave(item_of(actor))) [[unlikely]] {
      pass_barrier();
    }
  }

  void begin_group(std::uint64_t group);
  void pass_barrier();
  void take_attendance();
  Actor actor_at(const Attendance::Tally& tally) const;

  bool examine(Actor actor, std::uint32_t object, std::uint64_t offset, std::uint64_t detail);
  bool access_untraced(Actor actor, std::uint64_t address, std::uint64_t detail);
  bool is_valid(const Access& access);
  void watch(const Access& access, std::uint32_t item, std::uint32_t value);
  void report(FaultKind kind, const Access& access, std::uint64_t limit = 0,
              std::optional<Actor> other = {});

  LaunchContext& launch_;
  Ordering ordering_;
  Attendance attendance_;
  Reports reports_;
  std::vector<std::optional<Shadow>> local_shadows_;  ///< By object.

  std::uint64_t group_ = ~0ULL;
  std::uint64_t group_size_ = 0;
};

}  // namespace weft::check
