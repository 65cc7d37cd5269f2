#include "runtime/check/group_checker.hpp"

namespace weft::check {
namespace {

bool is_atomic(SiteKind kind) {
  return kind == SiteKind::atomic_read || kind == SiteKind::atomic_write ||
         kind == SiteKind::atomic_update;
}

bool reads_unwritten(SiteKind kind, const Shadow::Outcome& outcome) {
  if (outcome.granules_unwritten == 0 || kind == SiteKind::atomic_write) {
    return false;
  }
  return kind != SiteKind::partial_read || outcome.granules_unwritten == outcome.granules;
}

}  // namespace

GroupChecker::GroupChecker(LaunchContext& launch)
    : launch_(launch), ordering_(launch.history, launch.tables.sub_group_size) {
  for (const CheckedObject& object : launch.tables.objects) {
    const std::uint64_t size = launch.objects[local_shadows_.size()].memory.size;
    std::optional<Shadow>& shadow = local_shadows_.emplace_back();
    if (object.region == MemoryRegion::in_local) {
      shadow.emplace(size, object.granule, /*is_local=*/true);
    }
  }
}

void GroupChecker::begin_group(std::uint64_t group) {
  take_attendance();
  group_ = group;
  const auto [width, height, depth] = sizes_of_group(launch_.block, group);
  group_size_ = width * height * depth;
  ordering_.begin_group(group);
  for (std::optional<Shadow>& shadow : local_shadows_) {
    if (shadow) {
      shadow->clear();
    }
  }
}

const Reports& GroupChecker::finish() {
  take_attendance();
  return reports_;
}

bool GroupChecker::examine(Actor actor, std::uint32_t object, std::uint64_t offset,
                           std::uint64_t detail) {
  const std::uint32_t item = item_of(actor);
  const CheckedSite& site = launch_.tables.sites[actor.site];
  if (site.kind == SiteKind::bad_index || site.kind == SiteKind::bad_coordinate) [[unlikely]] {
    reports_.add({FaultKind::bad_index, actor, {}, object, 0, offset, detail});
    return false;
  }
  if (object == CheckedObject::untraced) [[unlikely]] {
    return access_untraced(actor, offset, detail);
  }

  const std::uint64_t lead = launch_.objects.extents()[object].lead;
  const Access access{actor, site, object, offset + lead, site.size != 0 ? site.size : detail};
  if (!is_valid(access)) [[unlikely]] {
    return false;
  }
  if (site.kind != SiteKind::blind_read) {
    watch(access, item, site.size != 0 ? detail : 0);
  }
  return true;
}

bool GroupChecker::access_untraced(Actor actor, std::uint64_t address, std::uint64_t detail) {
  if (const std::optional<std::uint32_t> object = launch_.objects.find(address)) {
    return examine(actor, *object, address - launch_.objects[*object].memory.pointer, detail);
  }
  // A generic pointer may be a private one, and those are not searched for.
  const MemoryRegion region = launch_.tables.sites[actor.site].region;
  const bool may_be_valid = region == MemoryRegion::anywhere ||
                            (region != MemoryRegion::in_local && launch_.has_indirect_access);
  constexpr std::uint64_t null_page_size = 4096;
  if (may_be_valid && address >= null_page_size) {
    return true;
  }
  reports_.add({FaultKind::wild_pointer, actor});
  return false;
}

[[gnu::always_inline]] inline bool GroupChecker::is_valid(const Access& access) {
  const ArgumentMemory& memory = launch_.objects[access.object].memory;
  const SiteKind kind = access.site.kind;
  if (access.size > memory.size || access.position > memory.size - access.size) {
    report(FaultKind::out_of_bounds, access, memory.size);
  } else if ((access.position & (access.site.alignment - 1)) != 0) {
    report(FaultKind::misaligned, access, access.site.alignment);
  } else if (memory.is_read_only && writes(kind)) {
    report(FaultKind::write_to_read_only, access);
  } else if (memory.is_write_only && !writes(kind) && kind != SiteKind::blind_read) {
    report(FaultKind::read_of_write_only, access);
  } else {
    return true;
  }
  return false;
}

[[gnu::always_inline]] inline void GroupChecker::watch(const Access& access, std::uint32_t item,
                                                       std::uint32_t value) {
  const SiteKind kind = access.site.kind;
  if (is_atomic(kind)) {
    if (kind != SiteKind::atomic_write) {
      ordering_.read_atomic(item);
    }
    if (writes(kind)) {
      ordering_.write_atomic(item);
    }
  }

  const Object& object = launch_.objects[access.object];
  std::optional<Shadow>& local_shadow = local_shadows_[access.object];
  const bool is_local = local_shadow.has_value();
  Shadow* const shadow = is_local ? &*local_shadow : object.shadow;
  if (shadow == nullptr) {
    return;
  }
  const Touch touch{ordering_.stamp(is_local), item, access.actor.site, writes(kind),
                    is_atomic(kind)};
  const Shadow::Outcome outcome =
      shadow->record(touch, object.shadow_offset + access.position, access.size, value, ordering_);
  if (const Touch rival = outcome.rival) [[unlikely]] {
    const std::uint64_t group = ordering_.moment_of(rival, is_local).group;
    report(FaultKind::race, access, 0, Actor{group << local_id_bits | rival.item, rival.site});
  } else if (reads_unwritten(kind, outcome)) [[unlikely]] {
    report(FaultKind::uninitialized, access);
  }
}

void GroupChecker::report(FaultKind kind, const Access& access, std::uint64_t limit,
                          std::optional<Actor> other) {
  if (access.site.kind == SiteKind::blind_read) {
    return;  // The write that follows has the same fault.
  }
  const ArgumentMemory& memory = launch_.objects[access.object].memory;
  if (kind == FaultKind::out_of_bounds && memory.size == 0 && !local_shadows_[access.object]) {
    kind = FaultKind::wild_pointer;
  }
  const std::uint64_t offset = access.position - (memory.pointer - memory.begin);
  reports_.add({kind, access.actor, other, access.object, offset, access.size, limit});
}

void GroupChecker::event(Actor actor) {
  enter(actor);
  const std::uint32_t item = item_of(actor);
  switch (launch_.tables.sites[actor.site].kind) {
    case SiteKind::barrier: attendance_.arrive_at_barrier(item, actor.site); break;
    case SiteKind::group_call: attendance_.call_with_group(item, actor.site); break;
    case SiteKind::sub_group_barrier: ordering_.pass_sub_group_barrier(item); break;
    case SiteKind::fence: ordering_.pass_fence(item); break;
    default: reports_.add({FaultKind::missed_meeting, actor}); break;
  }
}

void GroupChecker::pass_barrier() {
  ordering_.pass_barrier(launch_.tables.sites[attendance_.barriers().front().site]);
  take_attendance();
}

void GroupChecker::take_attendance() {
  const auto expect_whole_group = [&](const Attendance::Tally& tally) {
    if (const std::uint64_t present = tally.count % group_size_; present != 0) {
      reports_.add({FaultKind::missed_meeting, actor_at(tally), {}, {}, 0, present, group_size_});
    }
  };
  for (const Attendance::Tally& call : attendance_.calls()) {
    expect_whole_group(call);
  }
  const std::vector<Attendance::Tally>& barriers = attendance_.barriers();
  if (barriers.size() == 1) {
    expect_whole_group(barriers.front());
  } else if (barriers.size() > 1) {
    reports_.add({FaultKind::different_barriers, actor_at(barriers[0]), actor_at(barriers[1])});
  }
  attendance_.next_round();
}

Actor GroupChecker::actor_at(const Attendance::Tally& tally) const {
  return {group_ << local_id_bits | tally.first_item, tally.site};
}

}  // namespace weft::check
