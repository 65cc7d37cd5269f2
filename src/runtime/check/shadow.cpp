#include "runtime/check/shadow.hpp"

#include <sys/mman.h>

#include <bit>
#include <cstring>

#include "contract/opencl.hpp"
#include "support/arithmetic.hpp"
#include "support/error.hpp"

namespace weft::check {

Shadow::Shadow(std::uint64_t bytes, std::uint32_t granule) {
  auto& [writes, others, values, granule_bits] = records_;
  const std::uint64_t count = divide_up(bytes, granule) + 1;
  memory_ = Pages(count * (sizeof *writes + sizeof *others + sizeof *values));
  require(!memory_.empty(), CL_OUT_OF_HOST_MEMORY, "there is no memory to look for races with");
  madvise(memory_.data(), memory_.size(), MADV_HUGEPAGE);

  others = reinterpret_cast<decltype(Records::others)>(memory_.data());
  writes = reinterpret_cast<decltype(Records::writes)>(others + count);
  values = reinterpret_cast<decltype(Records::values)>(writes + count);
  granule_bits = std::countr_zero(granule);
}

void Shadow::clear() { std::memset(memory_.data(), 0, memory_.size()); }

}  // namespace weft::check
