#include "runtime/check/shadow.hpp"

#include <sys/mman.h>

#include <bit>
#include <cstring>

#include "contract/opencl.hpp"
#include "support/arithmetic.hpp"
#include "support/error.hpp"

namespace weft::check {
namespace {

/// Stands for a value that is not known, and so is equal to none.
constexpr std::uint32_t some_value = ~0U;

// A Touch's stamp may lead to an interval that its writer has only just added.
Touch load(const std::atomic<Touch>& record) { return record.load(std::memory_order_acquire); }
void store(std::atomic<Touch>& record, Touch touch) {
  record.store(touch, std::memory_order_release);
}

}  // namespace

Shadow::Shadow(std::uint64_t bytes, std::uint32_t granule, bool is_local)
    : granule_bits_(std::countr_zero(granule)),
      whole_bytes_(bytes / granule * granule),
      is_local_(is_local) {
  const std::uint64_t count = divide_up(bytes, granule) + 1;
  memory_ = Pages(count * (sizeof *writes_ + sizeof *others_ + sizeof *values_));
  require(!memory_.empty(), CL_OUT_OF_HOST_MEMORY, "there is no memory to look for races with");
  madvise(memory_.data(), memory_.size(), MADV_HUGEPAGE);
  others_ = reinterpret_cast<decltype(others_)>(memory_.data());
  writes_ = reinterpret_cast<decltype(writes_)>(others_ + count);
  values_ = reinterpret_cast<decltype(values_)>(writes_ + count);
}

void Shadow::clear() { std::memset(memory_.data(), 0, memory_.size()); }

[[gnu::flatten]] Shadow::Outcome Shadow::record(Touch touch, std::uint64_t offset,
                                                std::uint64_t size, std::uint32_t value,
                                                const Ordering& ordering) {
  Outcome outcome{.granules = size >> granule_bits_};
  const std::uint64_t first = offset >> granule_bits_;
  for (std::uint64_t index = first; index < first + outcome.granules; ++index) {
    const bool is_plain_write = touch.is_write && !touch.is_atomic;
    if (is_local_ && !is_plain_write && values_[index].load(std::memory_order_relaxed) == 0) {
      ++outcome.granules_unwritten;
    }
    const Touch rival = is_plain_write ? record_write(index, touch, value, ordering)
                                       : record_other(index, touch, ordering);
    if (rival) {
      outcome.rival = rival;
    }
  }
  return outcome;
}

inline Touch Shadow::record_write(std::uint64_t index, Touch touch, std::uint32_t value,
                                  const Ordering& ordering) {
  const auto races = [&](Touch earlier) {
    return earlier && !ordering.is_ordered(earlier, touch.item, is_local_);
  };
  // Work-items often all raise one flag. The outcome is certain, so that is let pass.
  const Touch previous = load(writes_[index]);
  const bool repeats = value != 0 && value == values_[index].load(std::memory_order_relaxed);
  values_[index].store(value != 0 ? value : some_value, std::memory_order_relaxed);
  store(writes_[index], touch);
  if (!repeats && races(previous)) {
    return previous;
  }
  for (const std::atomic<Touch>& other : others_[index]) {
    if (const Touch earlier = load(other); races(earlier)) {
      return earlier;
    }
  }
  return {};
}

inline Touch Shadow::record_other(std::uint64_t index, Touch touch, const Ordering& ordering) {
  const auto is_unordered = [&](Touch earlier) {
    return earlier && !ordering.is_ordered(earlier, touch.item, is_local_);
  };
  auto& [older, newer] = others_[index];
  const Touch first = load(older);
  const Touch second = load(newer);
  store(is_unordered(first) ? newer : older, touch);
  if (touch.is_write && is_local_) {
    values_[index].store(some_value, std::memory_order_relaxed);
  }

  if (const Touch write = load(writes_[index]); is_unordered(write)) {
    return write;
  }
  if (touch.conflicts_with(first) && is_unordered(first)) {
    return first;
  }
  return touch.conflicts_with(second) && is_unordered(second) ? second : Touch{};
}

}  // namespace weft::check
